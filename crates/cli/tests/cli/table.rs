//! `dissect --csv`.

use hexcavate_samples::ta::Piece;

use crate::{desk, run, text, write};

#[test]
fn a_list_is_named_by_labels_or_titles_and_printed_as_csv() {
    let desk = desk();
    write(&desk, "a.3do", Piece::new("base").vertices([[1.5, -2., 0.], [0., 1., 3.]]).to_bytes());
    for list in ["piece[0]/vertices", "base/vertices"] {
        let printed = run(&desk, &format!("dissect a.3do --csv {list}"), 0).stdout;
        let values = text(&printed).lines().map(|line| line.splitn(3, ',').last().unwrap());
        assert!(values.eq([r#""x","y","z""#, "1.5,-2,0", "0,1,3"]), "{}", text(&printed));
    }
    let refusal = run(&desk, "dissect a.3do --csv base/faces", 2).stderr;
    assert!(text(&refusal).contains("header, vertices"));
}
