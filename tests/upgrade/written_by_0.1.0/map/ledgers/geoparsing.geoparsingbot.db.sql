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
INSERT INTO "keyed" VALUES('3hecx4dynqh2','7','archive','2027-01-04T13:32:11.574Z',1);
INSERT INTO "keyed" VALUES('5flvy2vfotz4','13','archive','2027-01-04T13:32:11.582Z',1);
INSERT INTO "keyed" VALUES('5ieuquircri6','12','archive','2027-01-04T13:32:11.582Z',1);
INSERT INTO "keyed" VALUES('7ygerwbxtsv2','3','archive','2027-01-04T13:32:11.557Z',1);
INSERT INTO "keyed" VALUES('af5cq2fs44p4','6','archive','2027-01-04T13:32:11.574Z',1);
INSERT INTO "keyed" VALUES('bicw6bkd26b5','4','archive','2027-01-04T13:32:11.570Z',1);
INSERT INTO "keyed" VALUES('cecfxciqoos7','11','archive','2027-01-04T13:32:11.582Z',1);
INSERT INTO "keyed" VALUES('dpqqd5pihlc4','9','archive','2027-01-04T13:32:11.574Z',1);
INSERT INTO "keyed" VALUES('eba73kbcn3e4','1','archive','2027-01-04T13:32:10.430Z',1);
INSERT INTO "keyed" VALUES('ghsi6gixn3r2','10','archive','2027-01-04T13:32:11.577Z',1);
INSERT INTO "keyed" VALUES('guvkz4mujjq7','8','archive','2027-01-04T13:32:11.574Z',1);
INSERT INTO "keyed" VALUES('yimt5pjjobx2','5','archive','2027-01-04T13:32:11.570Z',1);
CREATE TABLE last_hour (posted TEXT NOT NULL);
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ledger" VALUES('1','2',4206315347468429207,NULL,0);
INSERT INTO "ledger" VALUES('10',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('11','22',5558898344397465313,NULL,0);
INSERT INTO "ledger" VALUES('12','23',258857436162169230,NULL,0);
INSERT INTO "ledger" VALUES('13','24',1989637811962235318,NULL,0);
INSERT INTO "ledger" VALUES('3','14',2243668140719345032,NULL,0);
INSERT INTO "ledger" VALUES('4','15',-1612210174080202610,NULL,0);
INSERT INTO "ledger" VALUES('5','16',-1157170498974916346,NULL,0);
INSERT INTO "ledger" VALUES('6','17',-7551998485849749665,NULL,0);
INSERT INTO "ledger" VALUES('7','18',-8635920657079620817,NULL,0);
INSERT INTO "ledger" VALUES('8','19',5894719604127517690,NULL,0);
INSERT INTO "ledger" VALUES('9','20',5665545603481423426,NULL,0);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','33f0ac566941488488cfa2bb19909d22');
INSERT INTO "meta" VALUES('platform','local:29652c8a76354f74b3e8c157fa7530b5');
INSERT INTO "meta" VALUES('own posts','24');
INSERT INTO "meta" VALUES('last change','3');
INSERT INTO "meta" VALUES('served archive','2027-01-04T13:32:12.813117+00:00');
CREATE TABLE passages (
        post TEXT NOT NULL UNIQUE,
        account TEXT NOT NULL,
        thread TEXT NOT NULL, -- the id of its first post
        first_key TEXT NOT NULL, -- empty once the thread is broken
        number INTEGER NOT NULL,
        earlier TEXT NOT NULL -- the ids of the passages that it is read with, separated by spaces
    );
INSERT INTO "passages" VALUES('1','archive','1','eba73kbcn3e4',0,'');
INSERT INTO "passages" VALUES('3','archive','3','7ygerwbxtsv2',0,'');
INSERT INTO "passages" VALUES('4','archive','4','bicw6bkd26b5',0,'');
INSERT INTO "passages" VALUES('5','archive','5','yimt5pjjobx2',0,'');
INSERT INTO "passages" VALUES('6','archive','6','af5cq2fs44p4',0,'');
INSERT INTO "passages" VALUES('7','archive','7','3hecx4dynqh2',0,'');
INSERT INTO "passages" VALUES('8','archive','8','guvkz4mujjq7',0,'');
INSERT INTO "passages" VALUES('9','archive','9','dpqqd5pihlc4',0,'');
INSERT INTO "passages" VALUES('11','archive','11','cecfxciqoos7',0,'');
INSERT INTO "passages" VALUES('12','archive','11','cecfxciqoos7',1,'11');
INSERT INTO "passages" VALUES('13','archive','11','cecfxciqoos7',2,'11 12');
CREATE INDEX passages_by_account ON passages (account);
CREATE INDEX passages_by_thread ON passages (thread, number) WHERE number > 0;
CREATE INDEX unanswered ON keyed (post) WHERE NOT is_answered;
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
