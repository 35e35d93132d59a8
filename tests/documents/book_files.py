"""Small docx, odt and EPUB files, written out by hand."""

import io
import zipfile

_OFFICE = "http://schemas.openxmlformats.org"
_W = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:mc="{_OFFICE}/markup-compatibility/2006"'
_ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        *((name, name) for name in ("office", "text", "style", "table")),
        *(("draw", "drawing"), ("svg", "svg-compatible")),
    ]
)
WORD_STYLES = """
<w:style w:styleId="Titre"><w:name w:val="Title"/></w:style>
<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Chapitre"><w:name w:val="Chapitre"/><w:basedOn w:val="Titre1"/></w:style>
<w:style w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Draft"><w:name w:val="Draft"/><w:basedOn w:val="Secret"/></w:style>
"""


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style="Normal"):
    return (
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content if "<" in content else run(content)}</w:p>'
    )


def docx(body, others=None, **parts):
    parts = {"styles": WORD_STYLES} | parts

    def links(targets):
        kind = f"{_OFFICE}/officeDocument/2006/relationships"
        each = (f'<Relationship Id="{name}" Type="{kind}/{name}" Target="{to}"/>' for name, to in targets)
        return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{"".join(each)}</Relationships>'

    types = '<Default Extension="xml" ContentType="application/xml"/>'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">{types}</Types>',
            "_rels/.rels": links([("officeDocument", "word/document.xml")]),
            "word/_rels/document.xml.rels": links(
                [*((name, f"{name}.xml") for name in parts), ("image", "NULL")]
            ),
            "word/document.xml": f"<w:document {_W}><w:body>{body}</w:body></w:document>",
            **{f"word/{name}.xml": f"<w:{name} {_W}>{part}</w:{name}>" for name, part in parts.items()},
            **(others or {}),
        }
    )


def odt(body, styles="", others=None):
    text = f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {_ODF}>{text}</office:document-content>",
            "styles.xml": f"<office:document-styles {_ODF}>{styles}</office:document-styles>",
            "META-INF/manifest.xml": "<manifest/>",
            **(others or {}),
        }
    )


def epub(*pages, style="", labels=(), others=None):
    """The pages lie in the zip in the reverse of their order. One that is None is missing."""
    numbers = range(len(pages))
    items = "".join(f'<item id="p{n}" href="page%20{n}.xhtml"/>' for n in numbers)
    order = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    points = "".join(
        f'<navPoint><navLabel><text>{label}</text></navLabel><content src="page%20{n}.xhtml#top"/></navPoint>'
        for n, label in enumerate(labels)
    )
    head = '<?xml version="1.0" encoding="UTF-8"?><html><head><title/><link rel="stylesheet" href="a.css"/></head>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
            "book/content.opf": f"""<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>
                <dc:title>A Tour</dc:title><dc:language>en</dc:language><dc:date>2004-05-03</dc:date></metadata>
                <manifest>{items}<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
                <spine>{order}</spine></package>""",
            "book/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>",
            "book/a.css": style,
            **{
                f"book/page {n}.xhtml": f"{head}<body>{pages[n]}</body></html>"
                for n in numbers[::-1]
                if pages[n]
            },
            **(others or {}),
        }
    )
