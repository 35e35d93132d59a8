data: .
bots:
  ingest:
    sources:
    - account: archive
      input:
      - {folder}/in
      lang: en
      focus: Paris, Texas
      as: passages
      include: []
  geoparsing:
    follow:
    - account: archive
      lang: en
      focus: Paris, Texas
  mapbot: {}
  mapapp:
    title: Fires of old
