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
INSERT INTO "geopulses" VALUES('14','3','archive','7ygerwbxtsv2','2027-01-04T13:32:11.557Z','geoparsingbot',X'311B9D66B1AD1486');
INSERT INTO "geopulses" VALUES('15','4','archive','bicw6bkd26b5','2027-01-04T13:32:11.570Z','geoparsingbot',X'1BEB7C6CF363D434');
INSERT INTO "geopulses" VALUES('16','5','archive','yimt5pjjobx2','2027-01-04T13:32:11.570Z','geoparsingbot',X'8986C01B79D1D497');
INSERT INTO "geopulses" VALUES('17','6','archive','af5cq2fs44p4','2027-01-04T13:32:11.574Z','geoparsingbot',X'DEF8181E0CA9D9DD');
INSERT INTO "geopulses" VALUES('18','7','archive','3hecx4dynqh2','2027-01-04T13:32:11.574Z','geoparsingbot',X'4732286B59DE7565');
INSERT INTO "geopulses" VALUES('19','8','archive','guvkz4mujjq7','2027-01-04T13:32:11.574Z','geoparsingbot',X'DF2A46C3050011B3');
INSERT INTO "geopulses" VALUES('2','1','archive','eba73kbcn3e4','2027-01-04T13:32:10.430Z','geoparsingbot',X'494E5FC21D8ACFF4');
INSERT INTO "geopulses" VALUES('20','9','archive','dpqqd5pihlc4','2027-01-04T13:32:11.574Z','geoparsingbot',X'EEEF16694AD1F625');
INSERT INTO "geopulses" VALUES('22','11','archive','cecfxciqoos7','2027-01-04T13:32:11.582Z','geoparsingbot',X'A7DB99F59AE05C9B');
INSERT INTO "geopulses" VALUES('23','12','archive','5ieuquircri6','2027-01-04T13:32:11.582Z','geoparsingbot',X'D961DC8ED32A4582');
INSERT INTO "geopulses" VALUES('24','13','archive','5flvy2vfotz4','2027-01-04T13:32:11.582Z','geoparsingbot',X'91CC3D7726923E13');
CREATE TABLE last_hour (posted TEXT NOT NULL);
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','4eb720472e194c1ea10926fbd33da048');
INSERT INTO "meta" VALUES('platform','local:29652c8a76354f74b3e8c157fa7530b5');
INSERT INTO "meta" VALUES('rule','[''geoparsingbot''] False []');
INSERT INTO "meta" VALUES('edition','8b4fafc8229d4844aa7df9a4c7c36a3c');
INSERT INTO "meta" VALUES('last change','3');
INSERT INTO "meta" VALUES('generation','3');
INSERT INTO "meta" VALUES('file','12245:1799069532826677060');
CREATE INDEX geopulses_by_pulse ON geopulses (pulse);
CREATE INDEX geopulses_by_key ON geopulses (key);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
