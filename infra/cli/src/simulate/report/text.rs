//! The report for a terminal.

use super::Report;
use super::table::{LETTERS, Table};
use crate::console::one_line;
use crate::simulate::model::HABITS;

const LABEL_WIDTH: usize = 36;

pub fn text(reports: &[Report]) -> String {
    let named = |letter: &str, text: &str| match reports {
        [_] => one_line(text),
        _ => one_line(&format!("{letter}: {text}")),
    };
    let row = |label: &str, cells: &[String]| {
        let cells: Vec<_> = cells.iter().map(|cell| format!("{cell:>9}")).collect();
        format!("{:<LABEL_WIDTH$} {}", one_line(label), cells.join(" "))
    };
    let lettered = || LETTERS.into_iter().zip(reports);

    let title =
        |(letter, of): (_, &Report)| named(letter, &format!("{}, over {}", of.file, of.period()));
    let mut lines: Vec<_> = lettered().map(title).collect();
    let table = Table::of(reports);
    for section in &table.sections {
        lines.extend([String::new(), row(section.title, &table.columns)]);
        lines.extend(section.rows.iter().map(|of| row(&of.label, &of.cells)));
    }
    lines.push(String::new());
    lines.extend(HABITS.map(|habit| format!("{}: {}.", habit.name, habit.description)));
    lines.push(String::new());
    for (letter, report) in lettered() {
        lines.extend(report.findings().iter().map(|finding| named(letter, finding)));
    }
    lines.join("\n")
}
