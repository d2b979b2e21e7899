BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE daily_puzzles (
	user_id BIGINT NOT NULL, 
	game TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	misses INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	PRIMARY KEY (user_id, game, day)
);
INSERT INTO "daily_puzzles" VALUES(1456074443980800025,'korridor',20454,0,'solved');
INSERT INTO "daily_puzzles" VALUES(1456074443980800025,'korridor',20455,0,'solved');
CREATE TABLE heartbeats (
	shard_id INTEGER NOT NULL, 
	beat_at DOUBLE NOT NULL, 
	PRIMARY KEY (shard_id)
);
INSERT INTO "heartbeats" VALUES(0,1767312000.0);
CREATE TABLE matches (
	id INTEGER NOT NULL, 
	guild_id BIGINT, 
	channel_id BIGINT NOT NULL, 
	message_id BIGINT, 
	game TEXT NOT NULL, 
	status TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	shown INTEGER NOT NULL, 
	owed BOOLEAN NOT NULL, 
	wake_at DOUBLE, 
	clock INTEGER, 
	turn_started_at DOUBLE NOT NULL, 
	ended_at DOUBLE, 
	plies INTEGER NOT NULL, 
	moves TEXT NOT NULL, 
	details TEXT NOT NULL, origin BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "matches" VALUES(1,1456074443980800021,1456074443980800024,1456436840235008021,'wallgo','finished',15,15,0,NULL,NULL,1767312002.0,1767312002.0,12,'d5 d3 e4 c3 b2a1n d3e3n f6g7w b6c6e a1b1e f2f3n c3c2w e4f5n','{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":false,"departure":"resigned","departure_order":1,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":13,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":{"ending":"last_seat_in","ranks":[2,1],"scores":[0,0],"ratings":[[1000,927],[1000,1138]]},"sequel_id":null,"dismissed":false,"causes":[1456436840002301655,1456436838633333490,1456436839624407170,1456436840349761818],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436837706859905);
INSERT INTO "matches" VALUES(2,1456074443980800021,1456074443980800024,1456436840235008064,'korridor','finished',15,15,0,NULL,NULL,1767312002.0,1767312002.0,12,'e2 e8 d2 e7 c2 e6 c1 e5 a7h e4 b1 e3','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":false,"departure":"resigned","departure_order":1,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":13,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":{"ending":"last_seat_in","ranks":[2,1],"scores":[9,2],"ratings":[[1000,927],[1000,1138]]},"sequel_id":null,"dismissed":false,"causes":[1456436840338986092,1456436836943997851,1456436837350524998,1456436840349761857],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436837811908658);
INSERT INTO "matches" VALUES(3,1456074443980800021,1456074443980800024,1456436840235008113,'korridor','playing',6,6,0,1767312122.0,86400,1767312002.0,NULL,3,'e2 e8 e3h','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":4,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":{"kind":"draw","by":1,"serial":5,"waiting_for":[2],"made_at":1767312002.0},"offered":[[1,"draw"]],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436838111797734,1456436837211076932,1456436836387845062,1456436840204062100],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436837854618158);
INSERT INTO "matches" VALUES(4,1456074443980800021,1456074443980800024,1456436840235008132,'wallgo','playing',6,6,0,1767312122.0,86400,1767312002.0,NULL,4,'d5 d3 e4 c3','{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800027,"name":"cat","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800028,"name":"dan","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":5,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436836343639712,1456436838344334093,1456436840338986175,1456436838797126575],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436837897979700);
INSERT INTO "matches" VALUES(5,1456074443980800021,1456074443980800024,1456436840235008150,'korridor','playing',2,2,0,1767312122.0,NULL,1767312002.0,NULL,0,'','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800031,"name":"eve","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800032,"name":"fay","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":1,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436837649224427],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436837013088112);
INSERT INTO "matches" VALUES(6,1456074443980800021,1456436840235008160,1456436840235008164,'korridor','playing',4,4,0,1767312122.0,86400,1767312002.0,NULL,1,'e2','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":true,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800028,"name":"dan","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800027,"name":"cat","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":2,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436838022472817,1456436838111797556],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436839374397347);
INSERT INTO "matches" VALUES(7,1456074443980800021,1456074443980800024,1456436840235008170,'wallgo','lobby',3,3,0,1767315602.0,NULL,1767312002.0,NULL,0,'','{"options":{"game":"wallgo","players":null,"rules":"free","breaker":null,"first":"random","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800030,"name":"boss","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800031,"name":"eve","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"hard","allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":3,"rules":"free","breaker":true},"position":0,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436839329297056,1456436836875189094],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":null}',1456436836341420049);
INSERT INTO "matches" VALUES(8,1456074443980800021,1456074443980800024,1456436840235008174,'wallgo','lobby',1,1,0,1767315602.0,NULL,1767312002.0,NULL,0,'','{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800032,"name":"fay","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":true,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":0,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":null}',1456436839679252709);
INSERT INTO "matches" VALUES(9,NULL,1456436840235008175,1456436840235008177,'korridor','playing',3,3,0,1767571202.0,NULL,1767312002.0,NULL,2,'e2 e8','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"easy","allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":3,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436838111797537],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436836651542112);
INSERT INTO "matches" VALUES(10,1456074443980800021,1456074443980800024,1456436840235008194,'korridor','playing',2,2,1,1767312022.0,86400,1767312002.0,NULL,1,'e2','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800030,"name":"boss","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"easy","allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":2,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436838111797590],"version":"1.0.0","created_at":1767312002.0,"changed_at":1767312002.0,"started_at":1767312002.0}',1456436836651542033);
CREATE TABLE participants (
	match_id BIGINT NOT NULL, 
	seat INTEGER NOT NULL, 
	user_id BIGINT, 
	level TEXT, 
	name TEXT NOT NULL, 
	guild_id BIGINT, 
	channel_id BIGINT NOT NULL, 
	game TEXT NOT NULL, 
	players INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	result TEXT, 
	place INTEGER, 
	rating INTEGER, 
	ended_at DOUBLE, 
	PRIMARY KEY (match_id, seat)
);
INSERT INTO "participants" VALUES(1,1,1456074443980800025,NULL,'ann',1456074443980800021,1456074443980800024,'wallgo',2,'finished','loss',2,927,1767312002.0);
INSERT INTO "participants" VALUES(1,2,1456074443980800026,NULL,'bob',1456074443980800021,1456074443980800024,'wallgo',2,'finished','win',1,1138,1767312002.0);
INSERT INTO "participants" VALUES(2,1,1456074443980800025,NULL,'ann',1456074443980800021,1456074443980800024,'korridor',2,'finished','loss',2,927,1767312002.0);
INSERT INTO "participants" VALUES(2,2,1456074443980800026,NULL,'bob',1456074443980800021,1456074443980800024,'korridor',2,'finished','win',1,1138,1767312002.0);
INSERT INTO "participants" VALUES(3,1,1456074443980800025,NULL,'ann',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(3,2,1456074443980800026,NULL,'bob',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(4,1,1456074443980800027,NULL,'cat',1456074443980800021,1456074443980800024,'wallgo',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(4,2,1456074443980800028,NULL,'dan',1456074443980800021,1456074443980800024,'wallgo',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(5,1,1456074443980800031,NULL,'eve',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(5,2,1456074443980800032,NULL,'fay',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(6,1,1456074443980800028,NULL,'dan',1456074443980800021,1456436840235008160,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(6,2,1456074443980800027,NULL,'cat',1456074443980800021,1456436840235008160,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(7,1,1456074443980800030,NULL,'boss',1456074443980800021,1456074443980800024,'wallgo',3,'lobby',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(7,2,1456074443980800031,NULL,'eve',1456074443980800021,1456074443980800024,'wallgo',3,'lobby',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(7,3,NULL,'hard','',1456074443980800021,1456074443980800024,'wallgo',3,'lobby',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(8,1,1456074443980800032,NULL,'fay',1456074443980800021,1456074443980800024,'wallgo',2,'lobby',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(8,2,1456074443980800025,NULL,'ann',1456074443980800021,1456074443980800024,'wallgo',2,'invited',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(9,1,1456074443980800026,NULL,'bob',NULL,1456436840235008175,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(9,2,NULL,'easy','',NULL,1456436840235008175,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(10,1,1456074443980800030,NULL,'boss',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(10,2,NULL,'easy','',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
CREATE TABLE preferences (
	owner_id BIGINT NOT NULL, 
	settings TEXT NOT NULL, 
	PRIMARY KEY (owner_id)
);
INSERT INTO "preferences" VALUES(1456074443980800028,'{"marks":false,"projected":true,"display_name":null,"language":"ko","notices":"direct"}');
INSERT INTO "preferences" VALUES(1456074443980800021,'{"rules":"free","clock":86400,"threads":false,"language":null}');
CREATE TABLE ratings (
	guild_id BIGINT NOT NULL, 
	game TEXT NOT NULL, 
	user_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	mu DOUBLE NOT NULL, 
	sigma DOUBLE NOT NULL, 
	rating INTEGER NOT NULL, 
	games INTEGER NOT NULL, 
	wins INTEGER NOT NULL, 
	PRIMARY KEY (guild_id, game, user_id)
);
INSERT INTO "ratings" VALUES(1456074443980800021,'wallgo',1456074443980800025,'ann',2.23646105068595026912e+01,8.06590141354368,927,1,0);
INSERT INTO "ratings" VALUES(1456074443980800021,'wallgo',1456074443980800026,'bob',2.76353894931404973087e+01,8.06590141354368,1138,1,1);
INSERT INTO "ratings" VALUES(1456074443980800021,'korridor',1456074443980800025,'ann',2.23646105068595026912e+01,8.06590141354368,927,1,0);
INSERT INTO "ratings" VALUES(1456074443980800021,'korridor',1456074443980800026,'bob',2.76353894931404973087e+01,8.06590141354368,1138,1,1);
CREATE TABLE reviews (
	digest TEXT NOT NULL, 
	record TEXT NOT NULL, 
	review TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "reviews" VALUES('8e00a9474a739540833a21a503a17844','korridor 2: e2 e8 d2 e7 c2 e6 c1 e5 a7h e4 b1 e3','{"review": "{\"format\":1,\"setup\":\"korridor 2\",\"chances\":[[0.5449,0.4551],[0.5449,0.4551],[0.5535,0.4465],[0.4037,0.5963],[0.4195,0.5805],[0.3005,0.6995],[0.2573,0.7427],[0.215,0.785],[0.2507,0.7493],[0.0542,0.9458],[0.0728,0.9272],[0.0337,0.9663],[0.05,0.95]],\"accuracy\":[64.3,89.0],\"turning_points\":[[2,1,\"d2\",\"e3\",0.1353],[4,1,\"c2\",\"e6h\",0.1051],[8,1,\"a7h\",\"e4h\",0.1716]]}", "reasons": [["ADVANCES", {"count": 6}], ["DELAYS_BY_ONE", {"seat": 2}], ["DELAYS_BY_ONE", {"seat": 2}]]}');
CREATE TABLE synced_commands (
	application_id BIGINT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	PRIMARY KEY (application_id)
);
INSERT INTO "synced_commands" VALUES(1456074443980800000,'77f2b3660da7bea359d1123fe56d3a6054a322fac7c923e77201ea46111503e8');
CREATE INDEX matches_waking ON matches (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX matches_owed ON matches (id) WHERE owed;
CREATE INDEX matches_open ON matches (channel_id) WHERE ended_at IS NULL;
CREATE INDEX matches_ended ON matches (guild_id, ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX participants_by_user ON participants (user_id, status, ended_at);
CREATE INDEX participants_by_guild ON participants (guild_id, game);
CREATE INDEX ratings_ranked ON ratings (guild_id, game, rating);
CREATE INDEX ratings_by_user ON ratings (user_id);
CREATE UNIQUE INDEX matches_by_origin ON matches (origin) WHERE ended_at IS NULL;
COMMIT;
