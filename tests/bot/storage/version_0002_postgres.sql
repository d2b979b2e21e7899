CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.daily_puzzles (
    user_id bigint NOT NULL,
    game text NOT NULL,
    day integer NOT NULL,
    misses integer NOT NULL,
    status text NOT NULL
);
CREATE TABLE public.heartbeats (
    shard_id integer NOT NULL,
    beat_at double precision NOT NULL
);
CREATE TABLE public.matches (
    id bigint NOT NULL,
    guild_id bigint,
    channel_id bigint NOT NULL,
    message_id bigint,
    game text NOT NULL,
    status text NOT NULL,
    revision integer NOT NULL,
    shown integer NOT NULL,
    owed boolean NOT NULL,
    wake_at double precision,
    clock integer,
    turn_started_at double precision NOT NULL,
    ended_at double precision,
    plies integer NOT NULL,
    moves text NOT NULL,
    details text NOT NULL,
    origin bigint
);
CREATE SEQUENCE public.matches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.matches_id_seq OWNED BY public.matches.id;
CREATE TABLE public.participants (
    match_id bigint NOT NULL,
    seat integer NOT NULL,
    user_id bigint,
    level text,
    name text NOT NULL,
    guild_id bigint,
    channel_id bigint NOT NULL,
    game text NOT NULL,
    players integer NOT NULL,
    status text NOT NULL,
    result text,
    place integer,
    rating integer,
    ended_at double precision
);
CREATE TABLE public.preferences (
    owner_id bigint NOT NULL,
    settings text NOT NULL
);
CREATE TABLE public.ratings (
    guild_id bigint NOT NULL,
    game text NOT NULL,
    user_id bigint NOT NULL,
    name text NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    rating integer NOT NULL,
    games integer NOT NULL,
    wins integer NOT NULL
);
CREATE TABLE public.reviews (
    digest text NOT NULL,
    record text NOT NULL,
    review text NOT NULL
);
CREATE TABLE public.synced_commands (
    application_id bigint NOT NULL,
    fingerprint text NOT NULL
);
ALTER TABLE ONLY public.matches ALTER COLUMN id SET DEFAULT nextval('public.matches_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0002');
INSERT INTO public.daily_puzzles VALUES (1456074443980800025, 'korridor', 20454, 0, 'solved');
INSERT INTO public.daily_puzzles VALUES (1456074443980800025, 'korridor', 20455, 0, 'solved');
INSERT INTO public.heartbeats VALUES (0, 1767312000);
INSERT INTO public.matches VALUES (1, 1456074443980800021, 1456074443980800024, 1456436831846400021, 'wallgo', 'finished', 15, 15, false, NULL, NULL, 1767312000, 1767312000, 12, 'd5 d3 e4 c3 b2a1n d3e3n f6g7w b6c6e a1b1e f2f3n c3c2w e4f5n', '{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":false,"departure":"resigned","departure_order":1,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":13,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":{"ending":"last_seat_in","ranks":[2,1],"scores":[0,0],"ratings":[[1000,927],[1000,1138]]},"sequel_id":null,"dismissed":false,"causes":[1456436832150564567,1456436833465950962,1456436832846411906,1456436832095371546],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436834686961025);
INSERT INTO public.matches VALUES (3, 1456074443980800021, 1456074443980800024, 1456436831846400113, 'korridor', 'playing', 6, 6, false, 1767312120, 86400, 1767312000, NULL, 3, 'e2 e8 e3h', '{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":4,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":{"kind":"draw","by":1,"serial":5,"waiting_for":[2],"made_at":1767312000.0},"offered":[[1,"draw"]],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436834018157030,1456436835264919876,1456436836052300742,1456436831949671828],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436834297848366);
INSERT INTO public.matches VALUES (4, 1456074443980800021, 1456074443980800024, 1456436831846400132, 'wallgo', 'playing', 6, 6, false, 1767312120, 86400, 1767312000, NULL, 4, 'd5 d3 e4 c3', '{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800027,"name":"cat","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800028,"name":"dan","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":5,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436836008095392,1456436833848040205,1456436832084595903,1456436833629744047],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436834475427636);
INSERT INTO public.matches VALUES (5, 1456074443980800021, 1456074443980800024, 1456436831846400150, 'korridor', 'playing', 2, 2, false, 1767312120, NULL, 1767312000, NULL, 0, '', '{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800031,"name":"eve","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800032,"name":"fay","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":1,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436834763543275],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436835201148784);
INSERT INTO public.matches VALUES (6, 1456074443980800021, 1456436831846400160, 1456436831846400164, 'korridor', 'playing', 4, 4, false, 1767312120, 86400, 1767312000, NULL, 1, 'e2', '{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":true,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800028,"name":"dan","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800027,"name":"cat","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":2,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436834063049841,1456436834018156852],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436832730619811);
INSERT INTO public.matches VALUES (2, 1456074443980800021, 1456074443980800024, 1456436831846400064, 'korridor', 'finished', 15, 15, false, NULL, NULL, 1767312000, 1767312000, 12, 'e2 e8 d2 e7 c2 e6 c1 e5 a7h e4 b1 e3', '{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":false,"departure":"resigned","departure_order":1,"noticed_at":null},{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":13,"taken_back_at":0,"rated":true,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":{"ending":"last_seat_in","ranks":[2,1],"scores":[9,2],"ratings":[[1000,927],[1000,1138]]},"sequel_id":null,"dismissed":false,"causes":[1456436832084595820,1456436835534711707,1456436835001714758,1456436832095371585],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436834389356594);
INSERT INTO public.matches VALUES (7, 1456074443980800021, 1456074443980800024, 1456436831846400170, 'wallgo', 'lobby', 3, 3, false, 1767315600, NULL, 1767312000, NULL, 0, '', '{"options":{"game":"wallgo","players":null,"rules":"free","breaker":null,"first":"random","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800030,"name":"boss","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800031,"name":"eve","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"hard","allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":3,"rules":"free","breaker":true},"position":0,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436833088172704,1456436835600120678],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":null}', 1456436836140093457);
INSERT INTO public.matches VALUES (10, 1456074443980800021, 1456074443980800024, 1456436831846400194, 'korridor', 'playing', 2, 2, true, 1767312020, 86400, 1767312000, NULL, 1, 'e2', '{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":86400,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800030,"name":"boss","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"easy","allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":2,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436834018156886],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436835779126801);
INSERT INTO public.matches VALUES (8, 1456074443980800021, 1456074443980800024, 1456436831846400174, 'wallgo', 'lobby', 1, 1, false, 1767315600, NULL, 1767312000, NULL, 0, '', '{"options":{"game":"wallgo","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800032,"name":"fay","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":1456074443980800025,"name":"ann","level":null,"allied":false,"handed_over":false,"invited":true,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"wallgo","players":2,"rules":"show","breaker":false},"position":0,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":null}', 1456436832498604261);
INSERT INTO public.matches VALUES (9, NULL, 1456436831846400175, 1456436831846400177, 'korridor', 'playing', 3, 3, false, 1767571200, NULL, 1767312000, NULL, 2, 'e2 e8', '{"options":{"game":"korridor","players":2,"rules":null,"breaker":null,"first":"me","clock":null,"thread":false,"opening":[],"language":"en"},"players":[{"user_id":1456074443980800026,"name":"bob","level":null,"allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null},{"user_id":null,"name":"","level":"easy","allied":false,"handed_over":false,"invited":false,"departure":null,"departure_order":0,"noticed_at":null}],"setup":{"game":"korridor","players":2,"rules":null,"breaker":false},"position":3,"taken_back_at":0,"rated":false,"wants_thread":false,"offer":null,"offered":[],"news":[],"noticed_position":null,"reposted_position":null,"result":null,"sequel_id":null,"dismissed":false,"causes":[1456436834018156833],"version":"1.0.0","created_at":1767312000.0,"changed_at":1767312000.0,"started_at":1767312000.0}', 1456436835779126880);
INSERT INTO public.participants VALUES (1, 1, 1456074443980800025, NULL, 'ann', 1456074443980800021, 1456074443980800024, 'wallgo', 2, 'finished', 'loss', 2, 927, 1767312000);
INSERT INTO public.participants VALUES (1, 2, 1456074443980800026, NULL, 'bob', 1456074443980800021, 1456074443980800024, 'wallgo', 2, 'finished', 'win', 1, 1138, 1767312000);
INSERT INTO public.participants VALUES (2, 1, 1456074443980800025, NULL, 'ann', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'finished', 'loss', 2, 927, 1767312000);
INSERT INTO public.participants VALUES (2, 2, 1456074443980800026, NULL, 'bob', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'finished', 'win', 1, 1138, 1767312000);
INSERT INTO public.participants VALUES (3, 1, 1456074443980800025, NULL, 'ann', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (3, 2, 1456074443980800026, NULL, 'bob', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (4, 1, 1456074443980800027, NULL, 'cat', 1456074443980800021, 1456074443980800024, 'wallgo', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (4, 2, 1456074443980800028, NULL, 'dan', 1456074443980800021, 1456074443980800024, 'wallgo', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (5, 1, 1456074443980800031, NULL, 'eve', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (5, 2, 1456074443980800032, NULL, 'fay', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (6, 1, 1456074443980800028, NULL, 'dan', 1456074443980800021, 1456436831846400160, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (6, 2, 1456074443980800027, NULL, 'cat', 1456074443980800021, 1456436831846400160, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (7, 1, 1456074443980800030, NULL, 'boss', 1456074443980800021, 1456074443980800024, 'wallgo', 3, 'lobby', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (7, 2, 1456074443980800031, NULL, 'eve', 1456074443980800021, 1456074443980800024, 'wallgo', 3, 'lobby', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (7, 3, NULL, 'hard', '', 1456074443980800021, 1456074443980800024, 'wallgo', 3, 'lobby', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (8, 1, 1456074443980800032, NULL, 'fay', 1456074443980800021, 1456074443980800024, 'wallgo', 2, 'lobby', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (8, 2, 1456074443980800025, NULL, 'ann', 1456074443980800021, 1456074443980800024, 'wallgo', 2, 'invited', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (9, 1, 1456074443980800026, NULL, 'bob', NULL, 1456436831846400175, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (9, 2, NULL, 'easy', '', NULL, 1456436831846400175, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (10, 1, 1456074443980800030, NULL, 'boss', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.participants VALUES (10, 2, NULL, 'easy', '', 1456074443980800021, 1456074443980800024, 'korridor', 2, 'playing', NULL, NULL, NULL, NULL);
INSERT INTO public.preferences VALUES (1456074443980800028, '{"marks":false,"projected":true,"display_name":null,"language":"ko","notices":"direct"}');
INSERT INTO public.preferences VALUES (1456074443980800021, '{"rules":"free","clock":86400,"threads":false,"language":null}');
INSERT INTO public.ratings VALUES (1456074443980800021, 'wallgo', 1456074443980800025, 'ann', 22.364610506859503, 8.06590141354368, 927, 1, 0);
INSERT INTO public.ratings VALUES (1456074443980800021, 'wallgo', 1456074443980800026, 'bob', 27.635389493140497, 8.06590141354368, 1138, 1, 1);
INSERT INTO public.ratings VALUES (1456074443980800021, 'korridor', 1456074443980800025, 'ann', 22.364610506859503, 8.06590141354368, 927, 1, 0);
INSERT INTO public.ratings VALUES (1456074443980800021, 'korridor', 1456074443980800026, 'bob', 27.635389493140497, 8.06590141354368, 1138, 1, 1);
INSERT INTO public.reviews VALUES ('8e00a9474a739540833a21a503a17844', 'korridor 2: e2 e8 d2 e7 c2 e6 c1 e5 a7h e4 b1 e3', '{"review": "{\"format\":1,\"setup\":\"korridor 2\",\"chances\":[[0.5449,0.4551],[0.5449,0.4551],[0.5535,0.4465],[0.4037,0.5963],[0.4195,0.5805],[0.3005,0.6995],[0.3208,0.6792],[0.215,0.785],[0.2507,0.7493],[0.0542,0.9458],[0.0663,0.9337],[0.0337,0.9663],[0.05,0.95]],\"accuracy\":[57.8,88.4],\"turning_points\":[[2,1,\"d2\",\"e3\",0.1498],[4,1,\"c2\",\"e6h\",0.1304],[8,1,\"a7h\",\"e4h\",0.1716]]}", "reasons": [["ADVANCES", {"count": 6}], ["DELAYS_BY_ONE", {"seat": 2}], ["DELAYS_BY_ONE", {"seat": 2}]]}');
INSERT INTO public.synced_commands VALUES (1456074443980800000, '77f2b3660da7bea359d1123fe56d3a6054a322fac7c923e77201ea46111503e8');
SELECT pg_catalog.setval('public.matches_id_seq', 10, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.daily_puzzles
    ADD CONSTRAINT daily_puzzles_pkey PRIMARY KEY (user_id, game, day);
ALTER TABLE ONLY public.heartbeats
    ADD CONSTRAINT heartbeats_pkey PRIMARY KEY (shard_id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.participants
    ADD CONSTRAINT participants_pkey PRIMARY KEY (match_id, seat);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_pkey PRIMARY KEY (owner_id);
ALTER TABLE ONLY public.ratings
    ADD CONSTRAINT ratings_pkey PRIMARY KEY (guild_id, game, user_id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.synced_commands
    ADD CONSTRAINT synced_commands_pkey PRIMARY KEY (application_id);
CREATE UNIQUE INDEX matches_by_origin ON public.matches USING btree (origin) WHERE (ended_at IS NULL);
CREATE INDEX matches_ended ON public.matches USING btree (guild_id, ended_at) WHERE (ended_at IS NOT NULL);
CREATE INDEX matches_open ON public.matches USING btree (channel_id) WHERE (ended_at IS NULL);
CREATE INDEX matches_owed ON public.matches USING btree (id) WHERE owed;
CREATE INDEX matches_waking ON public.matches USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX participants_by_guild ON public.participants USING btree (guild_id, game);
CREATE INDEX participants_by_user ON public.participants USING btree (user_id, status, ended_at);
CREATE INDEX ratings_by_user ON public.ratings USING btree (user_id);
CREATE INDEX ratings_ranked ON public.ratings USING btree (guild_id, game, rating);
