BEGIN TRANSACTION;
CREATE TABLE aside (subject TEXT NOT NULL UNIQUE, drafts BLOB NOT NULL, per_hour INTEGER);
CREATE TABLE last_hour (posted TEXT NOT NULL);
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','7712072218ad4b65821ff525f8a179c2');
INSERT INTO "meta" VALUES('platform','local:d3e59a838ee546feb909f468dbd2d190');
INSERT INTO "meta" VALUES('last change','10');
CREATE TABLE questions (
        member TEXT, asked TEXT, post TEXT, PRIMARY KEY (member, asked, post)
    ) WITHOUT ROWID;
CREATE TABLE quoted (question TEXT PRIMARY KEY, file TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE removed (origin TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "removed" VALUES('{folder}/Texas');
INSERT INTO "removed" VALUES('{folder}/in/notes.csv');
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
