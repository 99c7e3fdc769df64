use super::*;

/// The column `price`, or the message that refuses it.
fn prices(text: &str) -> String {
    match Table::read("sales", text).and_then(|table| table.column("price")) {
        Ok(Column::Numbers(numbers)) => format!("{numbers:?}"),
        Ok(Column::Texts(texts)) => format!("{texts:?}"),
        Err(error) => error.message,
    }
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    for text in [
        "item,price\na,1200.5\nb,-3\n",
        "\u{feff}Item , Price (USD)\r\na, 1200.50\r\n\r\nb, −3\r\n,\r\n",
        "item;price\ra;1.200,5\rb;(3)",
        "item\tprice\na\t1\u{a0}200,5\nb\t3-\n",
        "sep=|\nitem|price\na|$1,200.50\nb|-$3\n",
        "Price list\n\nExported:,today\n\nitem,price,note\na,\"1,200.5\",x\nb,-3E0,y\nTotal,1197.5,\n",
        "```csv\nprice\n1200,5\n-3\n```",
    ] {
        assert_eq!(prices(text), "[2401/2, -3]", "{text}");
    }
}

#[test]
fn three_digits_after_a_sign_are_read_by_the_rest_of_the_table() {
    assert_eq!(prices("price,n\n1.200,1\n"), "[6/5]");
    assert_eq!(prices("price,n\n\"1,200\",1\n"), "[1200]");
    assert_eq!(prices("price;n\n1.200;0,5\n"), "[1200]");
    assert_eq!(prices("price;n\n1,200;0,5\n"), "[6/5]");
    assert_eq!(prices("price;n\n12,5 %;1\n"), "[1/8]");
}

#[test]
fn a_doubtful_cell_is_refused_with_its_line() {
    for (text, cause) in [
        ("item,price\n\na,\nb,2\n", "line 3 has an empty cell"),
        ("item,price\na,1\nb,n/a\nc,2\n", "line 3 has \"n/a\""),
        ("item,price\na,1 kg\nb,2 kg\n", "line 2 has \"1 kg\""),
        ("item,price\na,1,200\nb,2\n", "line 2 has 3 cells"),
        ("item;price\na;1.200\nb;2\n", "line 2 has \"1.200\""),
        ("price\n1,200\n980\n", "may group thousands"),
        ("item;price\na;1.5\nb;2,5\n", "mixes decimal points"),
        ("item,price\na,1\nSubtotal,1\nb,2\n", "line 3 starts with"),
        (
            "price,y\n1,\"a\n2,b\n3,c\n",
            "line 2 of `sales` opens a quote",
        ),
        (
            "price,y\n1,\"a\n2,b\n3,\"c\"\n",
            "line 2 of `sales` opens a quote",
        ),
        (
            "item,price\na,1\nb,2\nTotal sales,3\n",
            "line 4 is the last",
        ),
        (
            "item,price\na,1\nb,2\nTOTAL (all),3\n",
            "line 4 is the last",
        ),
        (
            "n,item,price\n1,a,1\n2,b,2\n3,Total,3\n",
            "line 4 is the last",
        ),
        (
            "item,price\na,1\nTotal Q1,1\nb,2\n",
            "line 3 has \"Total Q1\"",
        ),
        ("item,price\nQ1 total,1\na,1\n", "line 2 has \"Q1 total\""),
        (
            "item,price\na,1\nShop total,1\nb,2\nShop total,2\n",
            "line 3 has",
        ),
        ("price,sizes\n1.250,\"1,2\"\n", "may group thousands"),
        ("item,price\na,$1\nb,€2\n", "mixes currencies"),
        ("price,price\n1,2\n", "several headings"),
        ("item,cost\na,1\n", "there is no column"),
        ("sales.csv", "no rows of data"),
        ("", "is empty"),
    ] {
        assert!(prices(text).contains(cause), "{text}: {}", prices(text));
    }
}

#[test]
fn a_table_with_no_header_keeps_its_first_row() {
    let table = Table::read("t", "1,5\n2,6\n").unwrap();
    assert_eq!(
        table.column("column2").unwrap(),
        Column::Numbers(vec![5.into(), 6.into()])
    );
    assert!(table.only_column().is_err());
    assert_eq!(
        Table::read("t", "4\n5\n").unwrap().only_column().unwrap(),
        Column::Numbers(vec![4.into(), 5.into()])
    );
}

#[test]
fn only_what_is_doubtful_is_refused() {
    assert_eq!(prices("item,price\na,1\nb,2\nSub-total,3\n"), "[1, 2]");
    assert_eq!(
        prices("item,price\nThe Sum of All Fears,1\nb,2\n"),
        "[1, 2]"
    );
    assert_eq!(
        prices("series,price\nSales total,1\nSales total,2\n"),
        "[1, 2]"
    );
    assert_eq!(prices("price,rating\n1,average\n2,average\n"), "[1, 2]");
    assert_eq!(
        prices("price,note\n1,\"a\n\"\"b\"\"\"\n2,5\" nail\n"),
        "[1, 2]"
    );
}

#[test]
fn a_heading_finds_its_own_column() {
    let table = Table::read("t", "item,weight (lb)\na,1\n").unwrap();
    assert!(table.column("weight (kg)").is_err());
    assert_eq!(
        table.column("Weight[lb]").unwrap(),
        Column::Numbers(vec![1.into()])
    );
    assert_eq!(
        prices("Price,City\nlow,Rome\nprice,x\nhigh,Oslo\n"),
        r#"["low", "price", "high"]"#
    );
}

#[test]
fn a_faulty_first_value_is_no_heading() {
    for first in ["5kg", "1O", "#DIV/0!"] {
        let table = Table::read("t", &format!("{first}\n2\n3\n")).unwrap();
        assert_eq!(
            table.only_column().unwrap_err().code,
            Code::Ambiguous,
            "{first}"
        );
    }
}
