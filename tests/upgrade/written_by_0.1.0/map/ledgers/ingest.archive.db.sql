BEGIN TRANSACTION;
CREATE TABLE aside (subject TEXT NOT NULL UNIQUE, drafts BLOB NOT NULL, per_hour INTEGER);
CREATE TABLE documents (
        key TEXT NOT NULL UNIQUE,
        fingerprint INTEGER NOT NULL,
        slot TEXT NOT NULL,
        file INTEGER NOT NULL,    -- 0: any, since the slot is a permanent id or the file is gone
        origin INTEGER NOT NULL,  -- the file in which it was last seen
        reading INTEGER NOT NULL, -- and in which round
        done INTEGER,             -- the options under which all its pulses were posted
        removed INTEGER NOT NULL DEFAULT 0 -- 1: its pulses are to be deleted; 2: they are gone
    );
INSERT INTO "documents" VALUES('eba73kbcn3e4',-7315762973685351544,'eba73kbcn3e4',1,1,1,-8025916347978894347,0);
INSERT INTO "documents" VALUES('7ygerwbxtsv2',-3910355706078070971,'7ygerwbxtsv2',0,2,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('bicw6bkd26b5',-3926328209306611608,'bicw6bkd26b5',3,3,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('yimt5pjjobx2',3972431608215316979,'yimt5pjjobx2',3,3,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('af5cq2fs44p4',1270256941828452706,'af5cq2fs44p4',4,4,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('3hecx4dynqh2',1040412166849259384,'3hecx4dynqh2',4,4,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('guvkz4mujjq7',7028092691606982371,'guvkz4mujjq7',4,4,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('dpqqd5pihlc4',6815053504067068027,'dpqqd5pihlc4',4,4,2,-8025916347978894347,0);
INSERT INTO "documents" VALUES('ghsi6gixn3r2',6481833593751811957,'ghsi6gixn3r2',5,5,2,NULL,2);
INSERT INTO "documents" VALUES('cecfxciqoos7',4504587056992303182,'cecfxciqoos7',6,6,2,-8025916347978894347,0);
CREATE TABLE entries (
        feed TEXT NOT NULL,
        id TEXT NOT NULL,
        state TEXT NOT NULL, -- waiting, posted, or why it was skipped
        seen TEXT NOT NULL,
        document BLOB,       -- while it waits
        UNIQUE (feed, id)
    );
INSERT INTO "entries" VALUES('{folder}/in/feed.xml','http://example.org/?p=7','posted','2027-01-04T13:32:11.558Z',NULL);
CREATE TABLE entry_ids (
        feed TEXT NOT NULL,
        id TEXT NOT NULL,
        content TEXT NOT NULL, -- a digest of the version last seen
        link TEXT,
        opening TEXT NOT NULL,
        PRIMARY KEY (feed, id)
    );
INSERT INTO "entry_ids" VALUES('{folder}/in/feed.xml','http://example.org/?p=7','igvboekehix4','http://example.org/market','
New market in Leeds
Stalls opened on the square this morning.');
CREATE TABLE event_index (heading TEXT NOT NULL, event TEXT NOT NULL, UNIQUE (heading, event));
CREATE TABLE events (
        key TEXT NOT NULL UNIQUE,
        due INTEGER NOT NULL,
        expires TEXT -- if it has not been posted by then
    );
CREATE TABLE files (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE NOT NULL, is_gone INTEGER);
INSERT INTO "files" VALUES(1,'{folder}/earlier.jsonl',NULL);
INSERT INTO "files" VALUES(2,'{folder}/in/feed.xml',NULL);
INSERT INTO "files" VALUES(3,'{folder}/in/headings.csv',NULL);
INSERT INTO "files" VALUES(4,'{folder}/in/notes.csv',NULL);
INSERT INTO "files" VALUES(5,'{folder}/in/private.jsonl',NULL);
INSERT INTO "files" VALUES(6,'{folder}/in/travels.txt',NULL);
CREATE TABLE inbox (document TEXT NOT NULL UNIQUE, published TEXT NOT NULL, story BLOB NOT NULL, expires TEXT);
CREATE TABLE last_hour (posted TEXT NOT NULL);
CREATE TABLE ledger (
        key TEXT PRIMARY KEY,
        post TEXT,                 -- null if it was refused or has been deleted
        digest INTEGER,            -- of what was last sent; null once deleted
        refusal TEXT,
        deletions INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ledger" VALUES('3hecx4dynqh2','7',-6480037386554715726,NULL,0);
INSERT INTO "ledger" VALUES('5flvy2vfotz4','13',6821259925854001968,NULL,0);
INSERT INTO "ledger" VALUES('5ieuquircri6','12',6535435008936032718,NULL,0);
INSERT INTO "ledger" VALUES('7ygerwbxtsv2','3',-8825532797261783047,NULL,0);
INSERT INTO "ledger" VALUES('af5cq2fs44p4','6',2553442797420054284,NULL,0);
INSERT INTO "ledger" VALUES('bicw6bkd26b5','4',8719939603111518097,NULL,0);
INSERT INTO "ledger" VALUES('cecfxciqoos7','11',-7014552148303185833,NULL,0);
INSERT INTO "ledger" VALUES('dpqqd5pihlc4','9',4456328178414498530,NULL,0);
INSERT INTO "ledger" VALUES('eba73kbcn3e4','1',4405655019680716894,NULL,0);
INSERT INTO "ledger" VALUES('ghsi6gixn3r2',NULL,NULL,NULL,1);
INSERT INTO "ledger" VALUES('guvkz4mujjq7','8',8883495544157778827,NULL,0);
INSERT INTO "ledger" VALUES('yimt5pjjobx2','5',-8667921952900822300,NULL,0);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','2bf53dc182a94aa3ade5ea4ff2c2f72b');
INSERT INTO "meta" VALUES('platform','local:29652c8a76354f74b3e8c157fa7530b5');
INSERT INTO "meta" VALUES('served @archive {folder}/earlier.jsonl','2027-01-04T13:32:10.431602+00:00');
INSERT INTO "meta" VALUES('began {folder}/in/feed.xml','2027-01-04T13:32:11.554Z');
INSERT INTO "meta" VALUES('own posts','13');
INSERT INTO "meta" VALUES('served @archive {folder}/in','2027-01-04T13:32:11.582967+00:00');
INSERT INTO "meta" VALUES('reading','3');
CREATE TABLE stories (
        document TEXT NOT NULL UNIQUE, -- its key; the event's own for a story recalled from our post
        event TEXT NOT NULL,
        story BLOB NOT NULL
    );
CREATE TABLE versions (
        page TEXT NOT NULL,
        number INTEGER NOT NULL,
        opening INTEGER,      -- of its first pulse, while it is known only from its posts
        captured TEXT,        -- once it is known from its capture
        whole BLOB NOT NULL,  -- the sketch of its text
        posted BLOB NOT NULL, -- and of what its pulses say
        UNIQUE (page, number)
    );
CREATE INDEX documents_by_fingerprint ON documents (fingerprint);
CREATE INDEX documents_by_slot ON documents (slot, file);
CREATE INDEX documents_to_delete ON documents (removed) WHERE removed = 1;
CREATE INDEX versions_by_opening ON versions (page, opening) WHERE opening IS NOT NULL;
CREATE INDEX versions_by_time ON versions (page, captured);
CREATE INDEX waiting_entries ON entries (feed) WHERE state = 'waiting';
CREATE INDEX entry_ids_by_content ON entry_ids (feed, content);
CREATE INDEX events_due ON events (due) WHERE due;
CREATE INDEX stories_by_event ON stories (event);
CREATE INDEX inbox_in_order ON inbox (published);
CREATE INDEX event_index_in_order ON event_index (heading);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('files',6);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
