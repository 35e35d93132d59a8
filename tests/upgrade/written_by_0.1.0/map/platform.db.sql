BEGIN TRANSACTION;
CREATE TABLE changes (number INTEGER PRIMARY KEY AUTOINCREMENT, post INTEGER NOT NULL);
INSERT INTO "changes" VALUES(1,2);
INSERT INTO "changes" VALUES(2,10);
INSERT INTO "changes" VALUES(3,21);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('id','29652c8a76354f74b3e8c157fa7530b5');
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
INSERT INTO "posts" VALUES(1,'archive','Snow fell in Paris in the morning.
— earlier.jsonl

#keba73kbcn3e4','en','public','',NULL,'2027-01-04T13:32:10.430Z',NULL);
INSERT INTO "posts" VALUES(2,'geoparsingbot','Snow fell in Paris in the morning.
— earlier.jsonl

#keba73kbcn3e4

#geocoding
#Paris #pM95_5555_33_6609','en','public','',1,'2027-01-04T13:32:10.460Z','2027-01-04T13:32:11.635Z');
INSERT INTO "posts" VALUES(3,'archive','New market in Leeds
Stalls opened on the square this morning.
— Valley News, 4 January 2021
http://example.org/market

#d2021_01_04 #k7ygerwbxtsv2','en','public','',NULL,'2027-01-04T13:32:11.557Z',NULL);
INSERT INTO "posts" VALUES(4,'archive','The harbour in Lisbon was closed by a storm.
— headings.csv

#kbicw6bkd26b5','en','public','',NULL,'2027-01-04T13:32:11.570Z',NULL);
INSERT INTO "posts" VALUES(5,'archive','The market in Madrid was moved uphill.
— headings.csv

#kyimt5pjjobx2','en','public','',NULL,'2027-01-04T13:32:11.570Z',NULL);
INSERT INTO "posts" VALUES(6,'archive','A fire broke out in Paris last night.
— notes.csv, 1 January 1850

#d1850_01_01 #kaf5cq2fs44p4','en','public','',NULL,'2027-01-04T13:32:11.574Z',NULL);
INSERT INTO "posts" VALUES(7,'archive','Zebedee Quilliam was jailed in Dallas for stealing a coat.
— notes.csv, 2 January 1850

#d1850_01_02 #k3hecx4dynqh2','en','public','',NULL,'2027-01-04T13:32:11.574Z',NULL);
INSERT INTO "posts" VALUES(8,'archive','The river flooded the lower streets in Houston.
— notes.csv, 3 January 1850

#d1850_01_03 #kguvkz4mujjq7','en','public','',NULL,'2027-01-04T13:32:11.574Z',NULL);
INSERT INTO "posts" VALUES(9,'archive','A new school was opened in Austin.
— notes.csv, 4 January 1850

#d1850_01_04 #kdpqqd5pihlc4','en','public','',NULL,'2027-01-04T13:32:11.574Z',NULL);
INSERT INTO "posts" VALUES(11,'archive','On day 1 we walked for 3 hours and slept badly in Rome. On day 2 we walked for 4 hours and slept badly in Berlin. On day 3 we walked for 5 hours and slept badly in Vienna. On day 4 we walked for 6 hours and slept badly in Dublin. On day 5 we walked for 7 hours and slept badly in Rome. On day 6 we walked for 8 hours and slept badly in Berlin.
— travels.txt

#kcecfxciqoos7','en','public','',NULL,'2027-01-04T13:32:11.582Z',NULL);
INSERT INTO "posts" VALUES(12,'archive','On day 7 we walked for 9 hours and slept badly in Vienna. On day 8 we walked for 10 hours and slept badly in Dublin. On day 9 we walked for 11 hours and slept badly in Rome. On day 10 we walked for 12 hours and slept badly in Berlin. On day 11 we walked for 13 hours and slept badly in Vienna. On day 12 we walked for 14 hours and slept badly in Dublin.
— travels.txt

#k5ieuquircri6','en','public','',11,'2027-01-04T13:32:11.582Z',NULL);
INSERT INTO "posts" VALUES(13,'archive','On day 13 we walked for 15 hours and slept badly in Rome. On day 14 we walked for 16 hours and slept badly in Berlin. On day 15 we walked for 17 hours and slept badly in Vienna. On day 16 we walked for 18 hours and slept badly in Dublin.
— travels.txt

#k5flvy2vfotz4','en','public','',12,'2027-01-04T13:32:11.582Z',NULL);
INSERT INTO "posts" VALUES(14,'geoparsingbot','New market in Leeds
Stalls opened on the square this morning.
— Valley News, 4 January 2021
http://example.org/market

#d2021_01_04 #k7ygerwbxtsv2

#geocoding
#Leeds #pM1_5478_53_7965','en','public','',3,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(15,'geoparsingbot','The harbour in Lisbon was closed by a storm.
— headings.csv

#kbicw6bkd26b5

#geocoding
#Lisbon #pM9_1498_38_7251','en','public','',4,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(16,'geoparsingbot','The market in Madrid was moved uphill.
— headings.csv

#kyimt5pjjobx2

#geocoding
#Madrid #pM3_7026_40_4165','en','public','',5,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(17,'geoparsingbot','A fire broke out in Paris last night.
— notes.csv, 1 January 1850

#d1850_01_01 #kaf5cq2fs44p4

#geocoding
#Paris #pM95_5555_33_6609','en','public','',6,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(18,'geoparsingbot','Zebedee Quilliam was jailed in Dallas for stealing a coat.
— notes.csv, 2 January 1850

#d1850_01_02 #k3hecx4dynqh2

#geocoding
#Dallas #pM96_8067_32_7831','en','public','',7,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(19,'geoparsingbot','The river flooded the lower streets in Houston.
— notes.csv, 3 January 1850

#d1850_01_03 #kguvkz4mujjq7

#geocoding
#Houston #pM95_3633_29_7633','en','public','',8,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(20,'geoparsingbot','A new school was opened in Austin.
— notes.csv, 4 January 1850

#d1850_01_04 #kdpqqd5pihlc4

#geocoding
#Austin #pM97_7431_30_2672','en','public','',9,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(22,'geoparsingbot','On day 1 we walked for 3 hours and slept badly in Rome. On day 2 we walked for 4 hours and slept badly in Berlin. On day 3 we walked for 5 hours and slept badly in Vienna. On day 4 we walked for 6 hours and slept badly in Dublin. On day 5 we walked for 7 hours and slept badly in Rome. On day 6 we walked for 8 hours and slept badly in Berlin.
— travels.txt

#kcecfxciqoos7

#geocoding
#Rome #p12_5113_41_8919
#Berlin #p13_4105_52_5244
#Vienna #p16_3721_48_2085
#Dublin #pM6_2489_53_3331','en','public','',11,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(23,'geoparsingbot','On day 7 we walked for 9 hours and slept badly in Vienna. On day 8 we walked for 10 hours and slept badly in Dublin. On day 9 we walked for 11 hours and slept badly in Rome. On day 10 we walked for 12 hours and slept badly in Berlin. On day 11 we walked for 13 hours and slept badly in Vienna. On day 12 we walked for 14 hours and slept badly in Dublin.
— travels.txt

#k5ieuquircri6

#geocoding
#Vienna #p16_3721_48_2085
#Dublin #pM6_2489_53_3331
#Rome #p12_5113_41_8919
#Berlin #p13_4105_52_5244','en','public','',12,'2027-01-04T13:32:11.636Z',NULL);
INSERT INTO "posts" VALUES(24,'geoparsingbot','On day 13 we walked for 15 hours and slept badly in Rome. On day 14 we walked for 16 hours and slept badly in Berlin. On day 15 we walked for 17 hours and slept badly in Vienna. On day 16 we walked for 18 hours and slept badly in Dublin.
— travels.txt

#k5flvy2vfotz4

#geocoding
#Rome #p12_5113_41_8919
#Berlin #p13_4105_52_5244
#Vienna #p16_3721_48_2085
#Dublin #pM6_2489_53_3331','en','public','',13,'2027-01-04T13:32:11.636Z',NULL);
CREATE TABLE profiles (account TEXT PRIMARY KEY, note TEXT NOT NULL, is_bot INTEGER NOT NULL);
INSERT INTO "profiles" VALUES('archive','',1);
INSERT INTO "profiles" VALUES('geoparsingbot','',1);
INSERT INTO "profiles" VALUES('mapbot','',1);
CREATE INDEX posts_by_author ON posts (author);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('posts',24);
INSERT INTO "sqlite_sequence" VALUES('changes',3);
COMMIT;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
