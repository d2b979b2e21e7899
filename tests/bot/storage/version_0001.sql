BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE daily_puzzles (
	user_id BIGINT NOT NULL, 
	game TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	misses INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	PRIMARY KEY (user_id, game, day)
);
CREATE TABLE heartbeats (
	shard_id INTEGER NOT NULL, 
	beat_at DOUBLE NOT NULL, 
	PRIMARY KEY (shard_id)
);
INSERT INTO "heartbeats" VALUES(0,1767225600.0);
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
	details TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "matches" VALUES(1,1456074443980800021,1456074443980800024,1456074443980800030,'wallgo','finished',8,8,0,NULL,86400,1767225600.0,1767225600.0,5,'d5 d3 e4 c3 b2c2n','{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"invited":false,"departure":"resigned","departure_order":1,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":6,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"result":{"ending":"last_seat_in","ranks":[1,2],"scores":[0,0],"ratings":[[1000,1138],[1000,927]]},"sequel_id":null,"dismissed":false,"causes":[1175697976,2528640933,3551570976,3713021196],"version":"1.0.0","created_at":1767225600.0,"changed_at":1767225600.0,"started_at":1767225600.0}');
INSERT INTO "matches" VALUES(2,1456074443980800021,1456074443980800024,1456074443980800052,'korridor','playing',6,6,0,1767225720.0,NULL,1767225600.0,NULL,3,'e2 e8 e3h','{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":4,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":{"kind":"draw","by":1,"serial":5,"waiting_for":[2],"made_at":1767225600.0},"offered":[[1,"draw"]],"news":[],"noticed_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1845550694,3315986184,1861106835,1345085714],"version":"1.0.0","created_at":1767225600.0,"changed_at":1767225600.0,"started_at":1767225600.0}');
INSERT INTO "matches" VALUES(3,1456074443980800021,1456074443980800024,1456074443980800069,'wallgo','lobby',2,2,0,1767229200.0,NULL,1767225600.0,NULL,0,'','{"options":{"game":"wallgo","players":null,"rules":"free","breaker":null,"first":"random","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800027,"name":"cat","level":null,"allied":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"hard","allied":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"free","breaker":false},"position":0,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[445468895],"version":"1.0.0","created_at":1767225600.0,"changed_at":1767225600.0,"started_at":null}');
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
INSERT INTO "participants" VALUES(1,1,1456074443980800025,NULL,'ann',1456074443980800021,1456074443980800024,'wallgo',2,'finished','win',1,1138,1767225600.0);
INSERT INTO "participants" VALUES(1,2,1456074443980800026,NULL,'bob',1456074443980800021,1456074443980800024,'wallgo',2,'finished','loss',2,927,1767225600.0);
INSERT INTO "participants" VALUES(2,1,1456074443980800025,NULL,'ann',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(2,2,1456074443980800026,NULL,'bob',1456074443980800021,1456074443980800024,'korridor',2,'playing',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(3,1,1456074443980800027,NULL,'cat',1456074443980800021,1456074443980800024,'wallgo',2,'lobby',NULL,NULL,NULL,NULL);
INSERT INTO "participants" VALUES(3,2,NULL,'hard','',1456074443980800021,1456074443980800024,'wallgo',2,'lobby',NULL,NULL,NULL,NULL);
CREATE TABLE preferences (
	owner_id BIGINT NOT NULL, 
	settings TEXT NOT NULL, 
	PRIMARY KEY (owner_id)
);
INSERT INTO "preferences" VALUES(1456074443980800028,'{"marks":false,"projected":true,"display_name":null,"language":"ko","notices":"off"}');
INSERT INTO "preferences" VALUES(1456074443980800021,'{"rules":"free","clock":90,"threads":false,"language":null}');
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
INSERT INTO "ratings" VALUES(1456074443980800021,'wallgo',1456074443980800025,'ann',2.76353894931404973087e+01,8.06590141354368,1138,1,1);
INSERT INTO "ratings" VALUES(1456074443980800021,'wallgo',1456074443980800026,'bob',2.23646105068595026912e+01,8.06590141354368,927,1,0);
CREATE TABLE reviews (
	digest TEXT NOT NULL, 
	record TEXT NOT NULL, 
	review TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE synced_commands (
	application_id BIGINT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	PRIMARY KEY (application_id)
);
INSERT INTO "synced_commands" VALUES(1456074443980800000,'d633606a5720549db1a9a0100b00aaad1d13dc1c9d7f39fc4258ce303de8f11f');
CREATE INDEX matches_waking ON matches (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX matches_owed ON matches (id) WHERE owed;
CREATE INDEX matches_open ON matches (channel_id) WHERE ended_at IS NULL;
CREATE INDEX matches_ended ON matches (guild_id, ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX participants_by_user ON participants (user_id, status, ended_at);
CREATE INDEX participants_by_guild ON participants (guild_id, game);
CREATE INDEX ratings_ranked ON ratings (guild_id, game, rating);
CREATE INDEX ratings_by_user ON ratings (user_id);
COMMIT;
