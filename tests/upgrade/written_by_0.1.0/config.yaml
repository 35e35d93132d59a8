bots:
  ingest: {sources: [{account: news, input: quakes.jsonl, as: events}]}
  curator: {stories: [{account: stories, title: Texas, input: in/notes.csv}]}
  geoparsing: {follow: [news, stories]}
  mapbot:
  query: {input: in/notes.csv}
