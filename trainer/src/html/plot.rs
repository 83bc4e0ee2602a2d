//! Plots as inline SVG.

use super::escape;

/// Room for the axes' labels: left, top, right and bottom.
const MARGINS: [f64; 4] = [56.0, 14.0, 24.0, 44.0];
const LINE_HEIGHT: f64 = 12.0;
const LETTER_WIDTH: f64 = 6.5;

/// A range that ends on round numbers, `step` apart.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone) -> Axis {
        let (low, high) = (
            values.clone().fold(f64::MAX, f64::min),
            values.fold(f64::MIN, f64::max),
        );
        let rough = if high > low { (high - low) / 6.0 } else { 1.0 };
        let unit = 10f64.powf(rough.log10().floor());
        let step = unit
            * [1.0, 2.0, 5.0]
                .into_iter()
                .find(|size| size * unit >= rough)
                .unwrap_or(10.0);
        let low = (low / step).floor() * step;
        Axis {
            low,
            high: ((high / step).ceil() * step).max(low + step),
            step,
        }
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let count = ((self.high - self.low) / self.step).round() as usize;
        (0..=count)
            .map(move |tick| self.low + tick as f64 * self.step)
            .map(move |value| (value, format!("{value:.decimals$}")))
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

/// Draws the axes. `marks` is given the points in pixels.
fn plot(
    [width, height]: [f64; 2],
    [x_name, y_name]: [&str; 2],
    points: &[(f64, f64)],
    marks: impl FnOnce(&[(f64, f64)]) -> String,
) -> String {
    if points.is_empty() {
        return String::new();
    }
    let (across, up) = (
        Axis::around(points.iter().map(|point| point.0)),
        Axis::around(points.iter().map(|point| point.1)),
    );
    let [left, top, right, bottom] = [
        MARGINS[0],
        MARGINS[1],
        width - MARGINS[2],
        height - MARGINS[3],
    ];
    let x = |value| left + across.share(value) * (right - left);
    let y = |value| bottom - up.share(value) * (bottom - top);
    let (x_name, y_name) = (escape(x_name), escape(y_name));
    let mut svg = format!(
        r#"<svg role="img" aria-label="{y_name} against {x_name}" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    );
    for (value, label) in across.ticks() {
        let x = x(value);
        svg += &format!(
            r#"<line x1="{x:.1}" x2="{x:.1}" y1="{top}" y2="{bottom}"/><text x="{x:.1}" y="{bottom}" dy="16" text-anchor="middle">{label}</text>"#
        );
    }
    for (value, label) in up.ticks() {
        let y = y(value);
        svg += &format!(
            r#"<line x1="{left}" x2="{right}" y1="{y:.1}" y2="{y:.1}"/><text x="{left}" y="{y:.1}" dx="-6" dy="4" text-anchor="end">{label}</text>"#
        );
    }
    svg += &format!(r#"<text x="50%" y="{height}" dy="-8" text-anchor="middle">{x_name}</text>"#);
    svg += &format!(
        r#"<text transform="translate(12 {}) rotate(-90)" text-anchor="middle">{y_name}</text>"#,
        bottom / 2.0
    );
    let pixels: Vec<_> = points.iter().map(|&(a, b)| (x(a), y(b))).collect();
    svg + &marks(&pixels) + "</svg>\n"
}

/// A line through the points.
pub fn curve(axes: [&str; 2], points: &[(f64, f64)]) -> String {
    plot([460.0, 260.0], axes, points, |pixels| {
        let line: String = pixels
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1} "))
            .collect();
        let (x, y) = pixels[pixels.len() - 1];
        format!(r#"<polyline points="{line}"/><circle cx="{x:.1}" cy="{y:.1}" r="3"/>"#)
    })
}

pub struct Dot<'a> {
    pub name: &'a str,
    pub at: (f64, f64),
}

/// Named dots. A name goes to the nearest place beside its dot that is still free.
pub fn scatter(axes: [&str; 2], dots: &[Dot]) -> String {
    const SIZE: [f64; 2] = [920.0, 620.0];
    let points: Vec<_> = dots.iter().map(|dot| dot.at).collect();
    plot(SIZE, axes, &points, |pixels| {
        // Each is a start, an end and a height.
        let mut taken: Vec<_> = pixels.iter().map(|&(x, y)| (x - 4.0, x + 4.0, y)).collect();
        let mark = |(dot, &(x, y)): (&Dot, &(f64, f64))| {
            let (name, length) = (
                escape(dot.name),
                LETTER_WIDTH * dot.name.chars().count() as f64,
            );
            let heights = (0..24).map(|step| {
                y + LINE_HEIGHT
                    * f64::from(if step % 2 == 0 {
                        -step / 2
                    } else {
                        step / 2 + 1
                    })
            });
            let mut places = heights
                .flat_map(|y| [x + 7.0, x - 7.0 - length].map(|start| (start, start + length, y)));
            let is_free = |&(start, end, y): &(f64, f64, f64)| {
                let is_clear = |other: &(f64, f64, f64)| {
                    end < other.0 || start > other.1 || (y - other.2).abs() >= LINE_HEIGHT - 0.5
                };
                start > 0.0 && end < SIZE[0] && y > LINE_HEIGHT / 2.0 && taken.iter().all(is_clear)
            };
            let place = places
                .find(is_free)
                .unwrap_or((x + 7.0, x + 7.0 + length, y));
            taken.push(place);
            let (near, anchor) = if place.0 > x {
                (place.0, "start")
            } else {
                (place.1, "end")
            };
            format!(
                r#"<line x1="{x:.1}" y1="{y:.1}" x2="{near:.1}" y2="{0:.1}"/><circle cx="{x:.1}" cy="{y:.1}" r="3.5"><title>{name}</title></circle><text x="{near:.1}" y="{0:.1}" dy="4" text-anchor="{anchor}">{name}</text>"#,
                place.2
            )
        };
        dots.iter().zip(pixels).map(mark).collect()
    })
}
