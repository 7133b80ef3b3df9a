-- A small tea shop. Every row is computed, and no secret here opens anything.
CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT NOT NULL UNIQUE,
  city TEXT NOT NULL,
  country TEXT NOT NULL,
  password_hash TEXT NOT NULL,
  api_token TEXT,
  preferences JSON NOT NULL DEFAULT '{}',
  joined_on DATE NOT NULL
);
CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL,
  price_cents INTEGER NOT NULL,
  in_stock INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  status TEXT NOT NULL DEFAULT 'placed',
  placed_at DATETIME NOT NULL
);
CREATE TABLE order_items (
  order_id INTEGER NOT NULL REFERENCES orders (id),
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL,
  price_cents INTEGER NOT NULL,
  PRIMARY KEY (order_id, product_id)
);
CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE VIEW product_sales AS
  SELECT p.name, p.category, sum(i.quantity) AS units, sum(i.quantity * i.price_cents) AS revenue_cents
  FROM order_items i JOIN products p ON p.id = i.product_id JOIN orders o ON o.id = i.order_id
  WHERE o.status <> 'cancelled' GROUP BY p.id;

INSERT INTO products (name, category, price_cents, in_stock) VALUES
  ('Sencha, 100 g', 'Tea', 950, 140), ('Assam, 100 g', 'Tea', 780, 210), ('Earl Grey, 100 g', 'Tea', 820, 185),
  ('Oolong, 100 g', 'Tea', 1340, 60), ('Matcha, 30 g', 'Tea', 1990, 0), ('Erva-mate, 500 g', 'Herbal', 690, 95),
  ('Rooibos, 100 g', 'Herbal', 640, 120), ('Chamomile, 50 g', 'Herbal', 480, 75), ('Glass teapot', 'Teaware', 3200, 18),
  ('Stoneware cup', 'Teaware', 1450, 44), ('Bamboo whisk', 'Teaware', 1690, 9), ('Gooseneck kettle', 'Teaware', 6900, 6);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120),
  places(k, city, country) AS (VALUES (0, 'São Paulo', 'BR'), (1, 'Lisboa', 'PT'), (2, 'Madrid', 'ES'), (3, 'Dublin', 'IE'),
    (4, 'Toronto', 'CA'), (5, 'Recife', 'BR'), (6, 'Bogotá', 'CO'))
INSERT INTO customers
SELECT i, printf('Customer %03d', i), printf('customer%03d@example.com', i), city, country,
  printf('sample-hash-%08x', i * 2654435761 % 4294967296),
  CASE WHEN i % 4 = 0 THEN printf('sample-token-%08x', i * 40503 * 40503 % 4294967296) END,
  json_object('newsletter', json(iif(i % 3 = 0, 'true', 'false')), 'loyalty', json_object('tier', 1 + i % 3, 'secret', printf('sample-secret-%04d', i))),
  date('2024-07-01', '+' || i || ' days')
FROM n JOIN places ON k = (i * i + i / 5) % 7;

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
INSERT INTO orders
SELECT i, 1 + (i * i * 7 + i * 13 + i / 9) % 120,
  CASE WHEN i % 23 = 0 THEN 'cancelled' WHEN i > 885 THEN 'placed' WHEN i > 860 THEN 'shipped' ELSE 'delivered' END,
  datetime('2025-01-01 08:00:00', '+' || (i * 577 + i * i % 211) || ' minutes')
FROM n;

WITH lines(line) AS (VALUES (1), (2), (3))
INSERT OR IGNORE INTO order_items
SELECT o.id, p.id, iif(p.category = 'Teaware', 1, 1 + (o.id + line) % 3), p.price_cents
FROM orders o JOIN lines ON line <= 1 + o.id * 7 % 11 % 3
JOIN products p ON p.id = 1 + min((o.id * 31 + line * 17) % 97 % 12, (o.id * 53 + line * 29) % 89 % 14);
