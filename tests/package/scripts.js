export const CITIES = `
  CREATE TABLE cities (name STRING) CLUSTERED BY (name) INTO 4 BUCKETS;
  INSERT INTO cities VALUES ('Chicago'), ('Amsterdam'), ('부산');`;

/** One statement that needs little memory and would take hours: each row is matched against a long pattern. */
export const ENDLESS = `
  SELECT count(*) FROM samples.staff a, samples.staff b, samples.staff c
  WHERE concat(repeat('a', 20000), a.name, b.name, c.name) LIKE concat('%', repeat('a_', 5000), 'b%');`;

export const lastEventsQuery = (hour) =>
  `SELECT * FROM d.t WHERE DATE(ts) = '2019-10-21' AND EXTRACT(HOUR FROM ts) = ${hour};`;

/** BigQuery: the table and the first three queries of a published measurement. `lastEventsQuery(10)` is its fourth. */
export const EVENTS = `CREATE SCHEMA d;
CREATE TABLE d.t PARTITION BY TIMESTAMP_TRUNC(ts, HOUR) AS SELECT * FROM samples.events;
SELECT * FROM d.t WHERE DATE(ts) = '2019-10-21';
SELECT * FROM d.t WHERE TIMESTAMP_TRUNC(ts, HOUR) = '2019-10-21 10:00:00';
SELECT * FROM d.t WHERE ts BETWEEN '2019-10-21 10:00:00' AND '2019-10-21 10:59:59';
`;
