"""The peer of crawl_speed.py: a Scrapy spider that follows links and writes a WARC, and judges nothing.

python crawl_peer.py OUT.warc.gz PAGES SEED...
"""

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter


class Spider(scrapy.Spider):
    name = "peer"
    writer: WARCWriter
    links: LinkExtractor

    def parse(self, response: Any) -> Iterator[scrapy.Request]:
        headers = StatusAndHeaders("200 OK", list(response.headers.to_unicode_dict().items()), "HTTP/1.1")
        body = io.BytesIO(response.body)
        self.writer.write_record(
            self.writer.create_warc_record(response.url, "response", body, http_headers=headers)
        )
        for link in self.links.extract_links(response):
            yield scrapy.Request(link.url)


if __name__ == "__main__":
    out, pages, *seeds = sys.argv[1:]
    process = CrawlerProcess(
        {
            "CLOSESPIDER_PAGECOUNT": int(pages),
            "ROBOTSTXT_OBEY": True,
            "LOG_LEVEL": "ERROR",
            "TELNETCONSOLE_ENABLED": False,
            "DEPTH_PRIORITY": 1,
            "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
        }
    )
    with Path(out).open("wb") as file:
        links = LinkExtractor(allow_domains=[urlsplit(seeds[0]).netloc])
        process.crawl(Spider, start_urls=seeds, writer=WARCWriter(file), links=links)
        process.start()
