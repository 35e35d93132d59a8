BEGIN TRANSACTION;
CREATE TABLE aside (subject TEXT NOT NULL UNIQUE, drafts BLOB NOT NULL, per_hour INTEGER);
CREATE TABLE last_hour (posted TEXT NOT NULL);
INSERT INTO "last_hour" VALUES('2027-01-04T13:32:14.353Z');
INSERT INTO "last_hour" VALUES('2027-01-04T13:32:14.357Z');
INSERT INTO "last_hour" VALUES('2027-01-04T13:32:14.361Z');
INSERT INTO "last_hour" VALUES('2027-01-04T13:32:14.365Z');
INSERT INTO "last_hour" VALUES('2027-01-04T13:32:14.369Z');
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ledger" VALUES('2efinv35yob7',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('io7oyuimtfd7',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('jpztina4ocu2',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('t2diwa4dr3z3',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('ulg77fd5isy4',NULL,NULL,NULL,1);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','82e6fe5940a74f7a8bc689ece188830a');
INSERT INTO "meta" VALUES('platform','local:d3e59a838ee546feb909f468dbd2d190');
INSERT INTO "meta" VALUES('own posts','6');
CREATE TABLE names (name TEXT PRIMARY KEY, story TEXT NOT NULL);
INSERT INTO "names" VALUES('titled Texas','Texas');
INSERT INTO "names" VALUES('read 1274438987671525250','Texas');
CREATE TABLE removed (story TEXT PRIMARY KEY);
INSERT INTO "removed" VALUES('Texas');
CREATE TABLE waiting (story TEXT NOT NULL, key TEXT NOT NULL UNIQUE, draft BLOB NOT NULL);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
