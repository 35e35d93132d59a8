<rss version="2.0"><channel><title>Valley News</title>
<item><title>New market in Leeds</title><guid>http://example.org/?p=7</guid><link>http://example.org/market</link><pubDate>Mon, 04 Jan 2021 08:00:00 GMT</pubDate><description>Stalls opened on the square this morning.</description></item>
</channel></rss>
