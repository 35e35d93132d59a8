"""Small made-up files in the layouts of the libraries."""

import io
import tarfile
import zipfile
from xml.sax.saxutils import escape, quoteattr

METS = '<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink"'


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, dialect=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=dialect) as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "../elsewhere.txt"
        archive.addfile(link)
        for name, content in members.items():
            content = content.encode() if isinstance(content, str) else content
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def block(name, text):
    """A line of ALTO for each line of the text. The words' ids are the block's with their number."""
    numbers = iter(range(1, 10**6))
    box = 'HPOS="10" VPOS="10" WIDTH="900" HEIGHT="30"'
    lines = (
        '<SP WIDTH="9"/>'.join(
            f'<String ID="{name}.{next(numbers)}" {box} CONTENT={quoteattr(word)} WC="0.8"/>'
            for word in line.split()
        )
        for line in text.split("\n")
    )
    return f'<TextBlock ID="{name}">{"".join(f"<TextLine {box}>{line}</TextLine>" for line in lines)}</TextBlock>'


def alto(*blocks, width=1000):
    content = "\n".join(
        one if one.startswith("<") else block(f"b{n}", one) for n, one in enumerate(blocks, 1)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout>'
        f'<Page ID="P" WIDTH="{width}"><PrintSpace>\n{content}\n</PrintSpace></Page></Layout></alto>'
    )


def mods(name, content):
    return f'<dmdSec ID="{name}"><mdWrap><xmlData><mods xmlns="urn:mods">{content}</mods></xmlData></mdWrap></dmdSec>'


def titled(title):
    return f"<titleInfo><title>{title}</title></titleInfo>"


def file_section(pages):
    files = (f'<file ID="f{n}"><FLocat xlink:href="{page}"/></file>' for n, page in enumerate(pages, 1))
    return f"<fileSec><fileGrp>{''.join(files)}</fileGrp></fileSec>"


def physical_map(count):
    pages = (f'<div TYPE="page" ORDER="{n}"><fptr FILEID="f{n}"/></div>' for n in range(1, count + 1))
    return f'<structMap TYPE="PHYSICAL"><div DMDID="issue">{"".join(pages)}</div></structMap>'


def div(kind, *content, **attributes):
    """Content is markup, or an area as (page, id) or (page, first id, last id)."""

    def area(page, begin, end=None):
        return (
            f'<fptr><area FILEID="f{page}" BEGIN="{begin}"{f" END={quoteattr(end)}" if end else ""}/></fptr>'
        )

    inner = "".join(part if isinstance(part, str) else area(*part) for part in content)
    written = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())
    return f'<div TYPE="{kind}"{written}>{inner}</div>'


def mets(pages, *divs, title="The Valley Post", date="1880-05-03", records=""):
    issue = mods("issue", f"{titled(title)}<originInfo><dateIssued>{date}</dateIssued></originInfo>")
    logical = f'<structMap TYPE="LOGICAL">{div("ISSUE", *divs, DMDID="issue")}</structMap>'
    return f"{METS}>{issue}{records}{file_section(pages)}{physical_map(len(pages))}{logical}</mets>"


def newspaper(*articles, prefix="", **facts):
    """An issue of one page, with an article for each text."""
    divs = (div("ARTICLE", (1, f"b{n}"), ID=f"a{n}") for n in range(1, len(articles) + 1))
    page = f"{prefix}0001.xml"
    return {f"{prefix}mets.xml": mets([page], *divs, **facts), page: alto(*articles)}


def olive_entity(name, text, headline="", box="0 900 500 2000", rank=1, more=""):
    def primitive(lines):
        words = ("".join(f"<W>{escape(word)}</W>" for word in line.split()) for line in lines.split("\n"))
        return f"<Primitive>{''.join(f'<L/>{line}' for line in words)}</Primitive>"

    return (
        f'<XMD-entity ID="{name}" ENTITY_TYPE="{"Ad" if name.startswith("Ad") else "Article"}" BOX="{box}" '
        f'PAGE_NO="{int(name[2:5])}" INDEX_IN_DOC="{rank}" {more}>'
        '<Meta NAME="Untitled Article" PUBLICATION="JDG" ISSUE_DATE="03/05/1880" BASE_HREF="JDG/1880/05/03"/>'
        f"<HedLine_hl1>{primitive(headline)}</HedLine_hl1><Content>{primitive(text)}</Content></XMD-entity>"
    )


def olive_toc(names, date="03/05/1880"):
    entities = "".join(f'<Entity ID="{name}"/>' for name in names)
    return (
        f'<Xmd_toc PUBLICATION="JDG" ISSUE_DATE="{date}" LANGUAGE="French">'
        f'<Head_np><Meta BASE_HREF="JDG/1880/05/03"/></Head_np><Body_np>{entities}</Body_np></Xmd_toc>'
    )
