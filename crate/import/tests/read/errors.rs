//! What is refused, and where.

use partlab_import::{MAX_FILE_BYTES, read_table};
use partlab_report::ErrorKind;

#[test]
fn an_error_names_the_line_and_the_cause() {
    let cases: &[(&[u8], usize, &str)] = &[
        (b" \n", 1, "the file is empty"),
        (b"a,b\n1,caf\xe9\n", 2, "not UTF-8"),
        (b"a,b\r\n\"x\r\ny\",1\r\n\r\n2\r\n", 5, "this row has 1 value, but the header names 2 columns"),
        (b"a,b\r1,2\r3,4,5\r", 3, "this row has 3 values"),
        (b"a,b\nx,2,3\ny,5,6\n", 2, "this row has 3 values"),
        (b"name\nSmith, Jo\nDoe, Al\n", 2, "this row has 2 values"),
        (b"a,b\n1,\"x\n2,y\n", 2, "a quote opens a value"),
        (b"a,b\n1,\"x\n2,\"y\"\n", 2, "a quote opens a value"),
        (b"a\tb\n1\t\"Big\" Al\n", 2, "a quote opens a value"),
        (b"\"a,b\n1,2\n", 1, "a quote opens a value"),
        (b"a,day\n1,01/01/2024\n\n2,03/04/2024\n", 4, "in column `day`, `03/04/2024` could have the day or the month"),
        (b"a,b,c\n03/04/2024,13/04/2024,04/13/2024\n", 2, "could have the day or the month"),
        (b"a,b\n1,3/14/24\n", 2, "`3/14/24` has a year of two digits"),
        (b"a;b\n1;5\n2;1.234\n", 3, "`1.234` could have a decimal mark or a thousands separator"),
        (b"a,b\n1,\"1,234\"\n", 2, "`1,234` could have a decimal mark"),
        (b"a,b\n1,x\na,b\n2,y\n", 3, "the column names appear again"),
        (b"mass,length\nkg,m\n1,2\n3,4\n", 2, "a row of units"),
        (b"id,price\n,$\n1,2\n3,4\n", 2, "a row of units"),
        (b"name,n\nAnn,1\nBo,2\nTotal,3\n", 4, "`Total` adds up the rows above"),
    ];
    for &(file, line, cause) in cases {
        let shown = String::from_utf8_lossy(file);
        let Err(error) = read_table("t.csv", file) else { panic!("{shown:?} was read") };
        assert_eq!(error.kind, ErrorKind::Input);
        assert!(error.message.starts_with(&format!("t.csv, line {line}: ")), "{shown:?}: {error}");
        assert!(error.message.contains(cause), "{shown:?}: {error}");
    }
}

#[test]
fn a_firm_called_total_is_data() {
    assert_eq!(crate::table("firm,n\nBP,1\nShell,2\nTotal,7\n")[3], "Total|7");
}

#[test]
fn another_format_is_not_taken_for_csv() {
    assert!(read_table("t.XLSX", b"[1,2]").unwrap_err().message.contains("reads CSV and TSV"));
}

#[test]
fn limits_are_stated() {
    let large = read_table("t.csv", &vec![0; MAX_FILE_BYTES + 1]).unwrap_err();
    assert!(large.kind == ErrorKind::Limit && large.message.contains("300 MB"), "{large}");
    let wide = read_table("t.csv", "a,".repeat(10_001).as_bytes()).unwrap_err();
    assert!(wide.kind == ErrorKind::Limit && wide.message.contains("10000 columns"), "{wide}");
}
