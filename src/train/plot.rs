//! Draws curves as SVG.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use super::{Curve, Losses};
use crate::output::visible;

/// Most colour-blind readers can tell these apart. They are from Okabe and Ito's palette.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

type PlotLine = (String, Vec<(f64, f64)>);

/// A file's name and text.
pub type Plot = (&'static str, String);

/// Each run comes with a prefix for the names of its lines.
pub fn losses<'a>(runs: impl IntoIterator<Item = (&'a str, &'a Losses)>) -> Result<Plot> {
    let line =
        |name: String, first: u32, losses: &[f64]| (name, (first..).map(f64::from).zip(losses.to_vec()).collect());
    let lines: Vec<PlotLine> = runs
        .into_iter()
        .flat_map(|(name, run)| {
            [line(format!("{name} training"), 1, &run.training), line(format!("{name} held out"), 0, &run.validation)]
        })
        .collect();
    let (epochs, highest) = points(&lines).fold((1.0, 1e-3), |(x, y), point| (point.0.max(x), point.1.max(y)));
    let ranges = [0.0..epochs, 0.0..1.05 * highest];
    Ok(("loss.svg", draw(["epoch", "cross-entropy"], ranges, SeriesLabelPosition::UpperRight, &lines)?))
}

pub fn precision_recall<'a>(curves: impl IntoIterator<Item = (&'a str, &'a Curve)>) -> Result<Plot> {
    let lines: Vec<PlotLine> = curves.into_iter().map(|(name, curve)| (name.to_owned(), curve.0.clone())).collect();
    let lowest = points(&lines).fold(0.99, |lowest, point| point.1.min(lowest));
    let ranges = [0.0..1.0, lowest..1.0 + (1.0 - lowest) / 20.0];
    Ok(("precision-recall.svg", draw(["recall", "precision"], ranges, SeriesLabelPosition::LowerLeft, &lines)?))
}

fn points(lines: &[PlotLine]) -> impl Iterator<Item = &(f64, f64)> {
    lines.iter().flat_map(|(_, points)| points)
}

fn draw(titles: [&str; 2], [x, y]: [Range<f64>; 2], legend: SeriesLabelPosition, lines: &[PlotLine]) -> Result<String> {
    let mut svg = String::new();
    {
        let (area, font) = (SVGBackend::with_string(&mut svg, (640, 420)).into_drawing_area(), ("sans-serif", 16));
        area.fill(&WHITE)?;
        let mut chart =
            ChartBuilder::on(&area).margin(20).x_label_area_size(44).y_label_area_size(64).build_cartesian_2d(x, y)?;
        chart.configure_mesh().max_light_lines(0).x_desc(titles[0]).y_desc(titles[1]).label_style(font).draw()?;
        for ((name, points), colour) in
            lines.iter().filter(|(_, points)| !points.is_empty()).zip(COLOURS.iter().cycle())
        {
            let stroke = colour.stroke_width(2);
            // A line of one point would not show.
            let line = LineSeries::new(points.clone(), stroke).point_size(if points.len() < 20 { 2 } else { 0 });
            let sample = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke);
            chart.draw_series(line)?.label(visible(name.trim())).legend(sample);
        }
        chart.configure_series_labels().position(legend).label_font(font).background_style(WHITE).draw()?;
        area.present()?;
    }
    Ok(svg)
}
