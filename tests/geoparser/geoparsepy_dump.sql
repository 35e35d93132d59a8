-- Made-up rows in the layout of geoparsepy's dumps. The outlines are boxes, and the ids are not OpenStreetMap's.
CREATE EXTENSION postgis;
CREATE EXTENSION hstore;
CREATE SCHEMA reveal;
CREATE TABLE global_cities_admin (
    loc_id serial PRIMARY KEY, name text, osm_id_set bigint[], admin_regions bigint[],
    geom geometry(Geometry, 4326), tags hstore
);
CREATE TABLE reveal.alps_point (LIKE global_cities_admin INCLUDING ALL);
CREATE TABLE reveal.alps_line (LIKE global_cities_admin INCLUDING ALL);

INSERT INTO global_cities_admin (name, osm_id_set, admin_regions, geom, tags) VALUES
    ('Schweiz', '{-1}', '{-1}', ST_MakeEnvelope(6, 46, 9, 48, 4326),
        'name=>Schweiz, name:fr=>Suisse, name:en=>Switzerland, admin_level=>2, ISO3166-1=>CH'),
    ('Deutschland', '{-2}', '{-2}', ST_MakeEnvelope(7, 48, 15, 55, 4326),
        'name=>Deutschland, name:fr=>Allemagne, admin_level=>2, ISO3166-1=>DE'),
    ('Valais', '{-3}', '{-1,-3}', ST_MakeEnvelope(7, 46, 8, 46.5, 4326), 'name=>Valais, admin_level=>4'),
    ('Vevey', '{-7}', '{-1,-7}', ST_MakeEnvelope(6.8, 46.4, 6.9, 46.5, 4326), 'name=>Vevey, admin_level=>8'),
    ('Morges', '{-8}', NULL, ST_MakeEnvelope(6.4, 46.4, 6.6, 46.6, 4326), 'place=>town, admin_level=>"6;8"'),
    (NULL, '{-9}', '{}', ST_MakeEnvelope(1, 1, 2, 2, 4326), NULL),
    ('Nyon', '{-10}', '{}', 'SRID=4326;POLYGON EMPTY', 'place=>town');

INSERT INTO reveal.alps_point (name, osm_id_set, admin_regions, geom, tags) VALUES
    ('Genève', '{7}', '{-1}', 'SRID=4326;POINT(6.14 46.2)', 'name=>Genève, name:de=>Genf, place=>city'),
    ('Évian-les-Bains', '{11}', '{}', 'SRID=4326;POINT(6.59 46.4)', 'place=>town'),
    ('La Chaux-de-Fonds', '{12}', '{-1}', 'SRID=4326;POINT(6.83 47.1)', 'place=>town'),
    ('Fribourg', '{13}', '{-1}', 'SRID=4326;POINT(7.16 46.8)', 'place=>town, population=>"38 000"'),
    ('Fribourg', '{14}', '{-2}', 'SRID=4326;POINT(7.85 48)', 'place=>city, population=>230000');

INSERT INTO reveal.alps_line (name, osm_id_set, admin_regions, geom, tags) VALUES
    ('Quai Wilson', '{7}', '{-1}', 'SRID=4326;LINESTRING(6.15 46.21, 6.151 46.212, 6.152 46.214)',
        'name=>"Quai Wilson", highway=>primary');
