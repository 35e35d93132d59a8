BEGIN TRANSACTION;
CREATE TABLE aside (subject TEXT NOT NULL UNIQUE, drafts BLOB NOT NULL, per_hour INTEGER);
CREATE TABLE keyed (
        key TEXT NOT NULL,
        post TEXT NOT NULL,
        account TEXT NOT NULL,
        posted TEXT NOT NULL,
        is_answered INTEGER NOT NULL,
        PRIMARY KEY (key, post)
    ) WITHOUT ROWID;
INSERT INTO "keyed" VALUES('2efinv35yob7','2','stories','2027-01-04T13:32:14.353Z',1);
INSERT INTO "keyed" VALUES('io7oyuimtfd7','6','stories','2027-01-04T13:32:14.369Z',1);
INSERT INTO "keyed" VALUES('jpztina4ocu2','4','stories','2027-01-04T13:32:14.361Z',1);
INSERT INTO "keyed" VALUES('jvs3bul4wo22','1','news','2027-01-04T13:32:13.880Z',1);
INSERT INTO "keyed" VALUES('t2diwa4dr3z3','5','stories','2027-01-04T13:32:14.365Z',1);
INSERT INTO "keyed" VALUES('ulg77fd5isy4','3','stories','2027-01-04T13:32:14.357Z',1);
CREATE TABLE last_hour (posted TEXT NOT NULL);
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ledger" VALUES('1','7',-7081698850518801516,NULL,0);
INSERT INTO "ledger" VALUES('2',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('3',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('4',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('5',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('6',NULL,NULL,NULL,1);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','4f95047214934190bed79619980b78be');
INSERT INTO "meta" VALUES('platform','local:d3e59a838ee546feb909f468dbd2d190');
INSERT INTO "meta" VALUES('own posts','12');
INSERT INTO "meta" VALUES('last change','10');
INSERT INTO "meta" VALUES('served news','2027-01-04T13:32:16.037479+00:00');
INSERT INTO "meta" VALUES('served stories','2027-01-04T13:32:16.038158+00:00');
CREATE TABLE passages (
        post TEXT NOT NULL UNIQUE,
        account TEXT NOT NULL,
        thread TEXT NOT NULL, -- the id of its first post
        first_key TEXT NOT NULL, -- empty once the thread is broken
        number INTEGER NOT NULL,
        earlier TEXT NOT NULL -- the ids of the passages that it is read with, separated by spaces
    );
INSERT INTO "passages" VALUES('1','news','1','jvs3bul4wo22',0,'');
CREATE INDEX passages_by_account ON passages (account);
CREATE INDEX passages_by_thread ON passages (thread, number) WHERE number > 0;
CREATE INDEX unanswered ON keyed (post) WHERE NOT is_answered;
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
