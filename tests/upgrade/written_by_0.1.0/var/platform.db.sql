BEGIN TRANSACTION;
CREATE TABLE changes (number INTEGER PRIMARY KEY AUTOINCREMENT, post INTEGER NOT NULL);
INSERT INTO "changes" VALUES(1,2);
INSERT INTO "changes" VALUES(2,3);
INSERT INTO "changes" VALUES(3,4);
INSERT INTO "changes" VALUES(4,5);
INSERT INTO "changes" VALUES(5,6);
INSERT INTO "changes" VALUES(6,8);
INSERT INTO "changes" VALUES(7,9);
INSERT INTO "changes" VALUES(8,10);
INSERT INTO "changes" VALUES(9,11);
INSERT INTO "changes" VALUES(10,12);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','d3e59a838ee546feb909f468dbd2d190');
CREATE TABLE posts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author TEXT NOT NULL,
        text TEXT NOT NULL,
        lang TEXT,
        visibility TEXT NOT NULL,
        warning TEXT NOT NULL,
        parent INTEGER,
        created TEXT NOT NULL,
        edited TEXT
    );
INSERT INTO "posts" VALUES(1,'news','Geneva, Genève, Switzerland, 2 May 1910: A strong earthquake struck Geneva on Monday. 4 killed.
— quakes.jsonl, 3 May 1910

#event #earthquake #killed_4 #d1910_05_02 #kjvs3bul4wo22','en','public','',NULL,'2027-01-04T13:32:13.880Z',NULL);
INSERT INTO "posts" VALUES(7,'geoparsingbot','Geneva, Genève, Switzerland, 2 May 1910: A strong earthquake struck Geneva on Monday. 4 killed.
— quakes.jsonl, 3 May 1910

#event #earthquake #killed_4 #d1910_05_02 #kjvs3bul4wo22

#geocoding
#Geneva #p6_1457_46_2022','en','public','',1,'2027-01-04T13:32:14.395Z',NULL);
CREATE TABLE profiles (account TEXT PRIMARY KEY, note TEXT NOT NULL, is_bot INTEGER NOT NULL);
INSERT INTO "profiles" VALUES('news','',1);
INSERT INTO "profiles" VALUES('stories','',1);
INSERT INTO "profiles" VALUES('geoparsingbot','',1);
INSERT INTO "profiles" VALUES('mapbot','',1);
INSERT INTO "profiles" VALUES('querybot','',1);
CREATE INDEX posts_by_author ON posts (author);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('posts',12);
INSERT INTO "sqlite_sequence" VALUES('changes',10);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
