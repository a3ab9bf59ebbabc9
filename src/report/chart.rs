//! Charts as SVG: a review's win chances, and a training run's losses and gains.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use crate::records::text::printable;

/// Of one chart, in pixels.
const WIDTH: u32 = 720;
const HEIGHT: u32 = 260;
const FONT: (&str, u32) = ("sans-serif", 16);

pub(crate) const GREY: RGBColor = RGBColor(0x88, 0x88, 0x88);
pub(crate) const BLUE: RGBColor = RGBColor(0x15, 0x65, 0xc0);
pub(crate) const RED: RGBColor = RGBColor(0xd2, 0x1f, 0x1f);

pub(crate) struct Chart {
    pub titles: Vec<String>,
    /// It counts moves or generations, so only whole numbers are labelled.
    pub x: Range<f64>,
    /// `None` fits the points.
    pub y: Option<Range<f64>>,
    pub series: Vec<Series>,
}

pub(crate) struct Series {
    pub style: Style,
    pub colour: RGBColor,
    pub points: Vec<(f64, f64)>,
}

pub(crate) enum Style {
    /// With a dot on each point.
    Line,
    Dashed,
    /// Filled down to zero.
    Area,
    /// Large dots, each with its x beside it.
    Numbered,
}

/// The charts, one below another.
pub(crate) fn svg(charts: &[Chart]) -> String {
    let mut svg = String::new();
    let picture =
        SVGBackend::with_string(&mut svg, (WIDTH, HEIGHT * charts.len() as u32)).into_drawing_area();
    let drawn =
        charts.iter().zip(picture.split_evenly((charts.len(), 1))).try_for_each(|(it, area)| it.draw(area));
    drawn.expect("a string takes whatever is drawn");
    drop(picture);
    svg
}

impl Chart {
    fn draw(&self, mut area: DrawingArea<SVGBackend, Shift>) -> DrawResult<(), SVGBackend<'static>> {
        area.fill(&WHITE)?;
        for title in &self.titles {
            area = area.titled(&printable(title), FONT)?;
        }
        let Some(y) = self.y.clone().or_else(|| self.fitted_y()) else { return Ok(()) };
        let mut chart = ChartBuilder::on(&area);
        chart.margin(10).margin_right(20).x_label_area_size(24).y_label_area_size(55);
        let mut chart = chart.build_cartesian_2d(self.x.clone(), y)?;
        let whole = |x: &f64| if x.fract() == 0.0 { x.to_string() } else { String::new() };
        let short = |y: &f64| ((y * 1e6).round() / 1e6 + 0.0).to_string();
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).x_labels(16).y_labels(5);
        mesh.x_label_formatter(&whole)
            .y_label_formatter(&short)
            .set_all_tick_mark_size(3)
            .label_style(FONT)
            .draw()?;
        for &Series { ref style, colour, ref points } in &self.series {
            let points: Vec<_> = points.iter().copied().filter(|point| point.1.is_finite()).collect();
            let (Some(&(first, _)), Some(&(last, _))) = (points.first(), points.last()) else { continue };
            match style {
                Style::Line => {
                    chart.draw_series(points.iter().map(|&point| Circle::new(point, 2, colour.filled())))?;
                    chart.draw_series([PathElement::new(points, colour)])?
                }
                Style::Dashed => chart.draw_series([DashedPathElement::new(points, 4, 4, colour)])?,
                Style::Area => {
                    let outline = [points, vec![(last, 0.0), (first, 0.0)]].concat();
                    chart.draw_series([Polygon::new(outline, colour.mix(0.6))])?
                }
                Style::Numbered => chart.draw_series(points.into_iter().map(|point| {
                    let number =
                        Text::new(whole(&point.0), (4, -13), (FONT.0, 13, &colour).into_text_style(&area));
                    EmptyElement::at(point) + Circle::new((0, 0), 4, colour.filled()) + number
                }))?,
            };
        }
        Ok(())
    }

    /// It has a margin, and so is never empty.
    fn fitted_y(&self) -> Option<Range<f64>> {
        let values = || self.series.iter().flat_map(|it| &it.points).map(|it| it.1).filter(|y| y.is_finite());
        let (low, high) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
        let margin = (0.05 * (high - low)).max(1e-4);
        Some(low - margin..high + margin)
    }
}
