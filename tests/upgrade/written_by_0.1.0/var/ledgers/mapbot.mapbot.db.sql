BEGIN TRANSACTION;
CREATE TABLE aside (subject TEXT NOT NULL UNIQUE, drafts BLOB NOT NULL, per_hour INTEGER);
CREATE TABLE geopulses (
        id TEXT PRIMARY KEY,
        pulse TEXT NOT NULL,
        account TEXT NOT NULL,
        key TEXT,
        posted TEXT NOT NULL,
        author TEXT NOT NULL,
        digest BLOB NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "geopulses" VALUES('7','1','news','jvs3bul4wo22','2027-01-04T13:32:13.880Z','geoparsingbot',X'737028F1639C1EB0');
CREATE TABLE last_hour (posted TEXT NOT NULL);
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','5278d6aaee9443c89fb89822ea7e52ad');
INSERT INTO "meta" VALUES('platform','local:d3e59a838ee546feb909f468dbd2d190');
INSERT INTO "meta" VALUES('rule','[''geoparsingbot''] False []');
INSERT INTO "meta" VALUES('edition','2d37369c0a534e8996ff1c4002f5a58f');
INSERT INTO "meta" VALUES('last change','10');
INSERT INTO "meta" VALUES('generation','2');
INSERT INTO "meta" VALUES('file','732:1799069535318597920');
CREATE INDEX geopulses_by_pulse ON geopulses (pulse);
CREATE INDEX geopulses_by_key ON geopulses (key);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
