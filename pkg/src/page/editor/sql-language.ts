import { SQLDialect } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

// For colour only. The standard's list would colour columns such as `name` and `day`.
const KEYWORDS = `add all alter and as asc between bucket buckets by cascade case cast cluster clustered columns comment
  create cross current data database databases delimited desc describe distinct distribute div drop else end except
  exists extended external fields following format formatted from full group having if in inner inpath insert intersect
  into is join lateral left like limit lines load local location not of on or order out outer over overwrite partition
  partitioned partitions percent preceding rename right rlike row rows schema select semi set show sort sorted stored
  table tables tablesample tblproperties terminated then to truncate unbounded union use using values view when where with`;
const TYPES = `array bigint binary boolean char date decimal double float int integer map smallint string struct
  timestamp tinyint varchar`;

const spaced = (words: string): string => words.split(/\s+/).join(" ");

const dialect = SQLDialect.define({
  keywords: spaced(KEYWORDS),
  types: spaced(TYPES),
  backslashEscapes: true,
  doubleQuotedStrings: true,
  identifierQuotes: "`",
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: "var(--keyword)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

export const sqlLanguage: Extension = [dialect.language, syntaxHighlighting(colours)];
