use super::{board, diagram};
use crate::records::Record;
use crate::records::tests::fuzz::for_each_damaged_record;
use crate::rules::Size;
use crate::rules::notation::{FirstRow, parse_pos};

#[test]
fn a_diagram_marks_the_last_move() {
    let record = Record::new(None, Size::square(3), &parse_pos("b2a1c3").unwrap());
    assert_eq!(
        diagram::draw(&record, false, FirstRow::Top),
        ["    a  b  c", " 1  O  .  .", " 2  .  X  .", " 3  .  . (X)"]
    );
    assert_eq!(diagram::draw(&record, true, FirstRow::Top)[3], " 3  .   .  (X3)");
}

#[test]
fn a_picture_numbers_its_stones_and_escapes_its_names() {
    let mut record = Record::new(None, Size::square(15), &parse_pos("h8a1i8a3j9a5j10a7j8").unwrap());
    record.names[0] = "<script>&\0".to_owned();
    let picture = board::svg(&record, FirstRow::Top);
    assert_eq!(picture.matches("<circle").count(), 9);
    assert!(picture.contains(r##"<text x="378" y="306" dy="0.35em" fill="#fafafa">9</text>"##), "{picture}");
    assert!(picture.contains("&lt;script&gt;&amp;\u{fffd} (black)") && !picture.contains("<script"));
}

#[test]
fn whatever_is_read_from_a_damaged_file_can_be_drawn() {
    for_each_damaged_record(|record| {
        let end = record.up_to(record.last_node());
        for record in [record].into_iter().chain(end.as_ref()) {
            let lines = diagram::draw(record, true, FirstRow::Bottom);
            assert_eq!(lines.len(), usize::from(record.size.height) + 1);
            assert!(board::svg(record, FirstRow::Bottom).ends_with("</svg>\n"));
        }
    });
}

#[cfg(feature = "native")]
#[test]
fn a_chart_escapes_its_title_and_leaves_out_what_is_no_number() {
    use super::chart::{self, BLUE, Chart, Series, Style};
    for (values, dots) in [(&[][..], 0), (&[f64::NAN], 0), (&[3.0], 1), (&[1.0, f64::INFINITY, 1.0], 2)] {
        let points = (1..).map(f64::from).zip(values.iter().copied()).collect();
        let series = vec![Series { style: Style::Line, colour: BLUE, points }];
        let svg = chart::svg(&[Chart { titles: vec!["<b>&\0".into()], x: 0.0..4.0, y: None, series }]);
        assert_eq!(svg.matches("<circle").count(), dots);
        assert!(svg.contains("&lt;b&gt;&amp;\u{fffd}") && svg.ends_with("</svg>\n"), "{svg}");
    }
}
