-- The tables that the cases in this folder run against (SQLite).
CREATE TABLE items (id integer PRIMARY KEY, name text, qty int, note text);
INSERT INTO items WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 1000)
  SELECT n, 'item ' || n, n % 7, NULL FROM s;
CREATE TABLE accounts (id integer PRIMARY KEY, author text, email text, password text, api_token text,
  token_count int, password_changed_at date, profile json, memo text);
INSERT INTO accounts VALUES (1, 'Ana', 'ana@example.com', 'zqcanaryone', 'zqcanarytwo', 4242, '2024-02-29',
  '{"city": "Recife", "auth": {"client_secret": "zqcanarythree"}}', 'see postgres://bob:zqcanaryfour@db.example.com/x');
CREATE VIEW people AS SELECT id, author AS who, password AS word FROM accounts;
CREATE TABLE moments (at datetime, day date);
INSERT INTO moments VALUES ('2024-03-10 02:30:00', '2024-03-10');
CREATE TABLE "Ação ""Q1""" ("Número" int PRIMARY KEY, item_id int REFERENCES items);
CREATE TABLE keywords (key, "end", "window", "left", "match", "offset", "filter");
CREATE VIEW low_stock (id, name) AS SELECT id, name FROM items WHERE qty = 0;
CREATE VIEW old_style AS SELECT "plain text" AS said;
CREATE TABLE logins (id int, passwordHash text DEFAULT 'zqcanaryfive', contraseña text, hint text AS (substr(passwordHash, 1, 12)),
  host text, user_id int, tags json, notes text);
INSERT INTO logins (id, contraseña, host, user_id, tags, notes) VALUES (1, 'zqcanaryone', 'zqcanaryhost', 31337, '{"colors": ["teal"], "n": 7}', '{"apiKey": "zqcanarysix", "ok": "fine"}');
INSERT INTO logins (id, contraseña) VALUES (2, 'zqcanaryone'), (3, NULL);
CREATE VIEW people_again (a, b, c) AS SELECT * FROM people;
CREATE VIEW digests AS SELECT author, hex(password) AS digest, upper(api_token) AS loud, profile AS doc FROM accounts WHERE password LIKE 'z%';
CREATE VIEW joined (a, b, c, d, e, f) AS SELECT * FROM people JOIN items USING (id);
CREATE TABLE packed (doc jsonb);
INSERT INTO packed VALUES (jsonb('{"secret": "zqcanaryseven"}'));
CREATE VIEW constants AS SELECT 'zqcanaryeight' AS api_token FROM accounts WHERE password = 'zqcanarynine';
