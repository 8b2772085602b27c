export const CITIES = `
  CREATE TABLE cities (name STRING) CLUSTERED BY (name) INTO 4 BUCKETS;
  INSERT INTO cities VALUES ('Chicago'), ('Amsterdam'), ('부산');`;

/** One statement that needs little memory and would take hours: each row is matched against a long pattern. */
export const ENDLESS = `
  SELECT count(*) FROM samples.staff a, samples.staff b, samples.staff c
  WHERE concat(repeat('a', 20000), a.name, b.name, c.name) LIKE concat('%', repeat('a_', 5000), 'b%');`;
