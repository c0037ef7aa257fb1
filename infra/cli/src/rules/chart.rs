//! Income over time, as SVG.

use anyhow::Result;
use plotters::prelude::*;

use super::report::{Report, span};
use super::simulation::DAY_MS;

const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const PANEL_PIXELS: (u32, u32) = (900, 420);
const FIRST_MS: u64 = 1000;
const TICKS_MS: [u64; 7] = [FIRST_MS, 60_000, 600_000, 3_600_000, DAY_MS, 7 * DAY_MS, 30 * DAY_MS];

/// One panel for each rules file, on shared scales. Time is logarithmic, because a game's first
/// hour is as eventful as its first month.
pub fn draw(reports: &[Report]) -> Result<String> {
    let players = reports.iter().flat_map(|report| &report.players);
    let highest =
        players.flat_map(|player| &player.income).map(|&(_, income)| income).max().unwrap_or(0);

    let mut svg = String::new();
    let size = (PANEL_PIXELS.0, PANEL_PIXELS.1 * u32::try_from(reports.len())?);
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    for (report, panel) in reports.iter().zip(page.split_evenly((reports.len(), 1))) {
        let end_ms = report.days * DAY_MS;
        let ticks = TICKS_MS.into_iter().filter(|&tick| tick <= end_ms).collect();
        let mut chart = ChartBuilder::on(&panel)
            .caption(&report.file, ("sans-serif", 20))
            .margin(24)
            .x_label_area_size(44)
            .y_label_area_size(72)
            .build_cartesian_2d(
                (FIRST_MS..end_ms).log_scale().with_key_points(ticks),
                0..highest + highest / 10 + 1,
            )?;
        chart
            .configure_mesh()
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 14))
            .x_desc("Time since the first visit")
            .y_desc("Water per second")
            .x_label_formatter(&|&ms| span(ms))
            .draw()?;

        for (player, colour) in report.players.iter().zip(COLOURS) {
            let line = LineSeries::new(steps(&player.income, end_ms), colour.stroke_width(2));
            let legend =
                move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2));
            chart.draw_series(line)?.label(player.habit.name).legend(legend);
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 14))
            .background_style(WHITE)
            .draw()?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

/// Income holds until it changes. Changes too close together to see are drawn as one.
fn steps(income: &[(u64, u64)], end_ms: u64) -> Vec<(u64, u64)> {
    let mut points = vec![(FIRST_MS, 0)];
    for &(ms, value) in income {
        match points.last_mut() {
            Some(last) if ms <= last.0 + last.0 / 100 => last.1 = value,
            Some(&mut (_, held)) => points.extend([(ms, held), (ms, value)]),
            None => {}
        }
    }
    points.extend(points.last().map(|&(_, held)| (end_ms, held)));
    points
}
