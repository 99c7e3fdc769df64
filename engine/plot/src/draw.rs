//! Draws a figure with plotters, as SVG or PNG.
//!
//! plotters places everything on whole pixels, so a figure is drawn several times too large: an SVG
//! is then scaled by its view box, and a bitmap is averaged down. The font is built in.

use std::sync::Once;

use axiom_core::{Code, Error, Result, budget};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::geometry::{Point, Window, thinned};
use crate::ticks::ticks;
use crate::{Figure, figure::Layer};

/// After Okabe and Ito's palette, which the colour-blind can tell apart.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
const GRID: RGBColor = RGBColor(232, 234, 238);
const AXIS: RGBColor = RGBColor(140, 146, 156);
const FRAME: RGBColor = RGBColor(200, 204, 212);
const INK: RGBColor = RGBColor(48, 54, 64);

/// In pixels, at the size of a tick's label.
const CHARACTER_WIDTH: f64 = 7.0;

/// The size of the framed area, before the labels on its left are known.
pub(crate) fn rough_frame([width, height]: [u32; 2], has_title: bool) -> Point {
    [
        f64::from(width) - 66.0,
        f64::from(height) - top_margin(has_title) - 40.0,
    ]
}

/// The length of the longest label, in characters.
fn longest<'a>(labels: impl Iterator<Item = &'a String>) -> usize {
    labels.map(|label| label.chars().count()).max().unwrap_or(0)
}

fn register_font() {
    static FONT: Once = Once::new();
    FONT.call_once(|| {
        let font = dejavu::sans::regular();
        drop(plotters::style::register_font(
            "sans-serif",
            FontStyle::Normal,
            font,
        ));
    });
}

fn top_margin(has_title: bool) -> f64 {
    if has_title { 36.0 } else { 14.0 }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(Code::Internal, format!("could not draw the plot: {error}"))
}

impl Figure {
    /// The figure as an SVG document.
    pub fn svg(&self) -> Result<String> {
        const SCALE: u32 = 5;
        let [width, height] = self.size;
        let mut svg = String::new();
        self.draw(
            SVGBackend::with_string(&mut svg, (SCALE * width, SCALE * height)),
            SCALE,
            false,
        )?;
        let large = format!(r#"width="{}" height="{}""#, SCALE * width, SCALE * height);
        let shown = format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#);
        Ok(svg
            .replacen(&large, &shown, 1)
            .replace(r#" opacity="1""#, ""))
    }

    /// The figure as a PNG image.
    pub fn png(&self) -> Result<Vec<u8>> {
        let [width, height] = self.size;
        let scale = (3600 / width.max(height)).clamp(1, 3);
        budget::charge(u64::from(width * height * scale * scale) / 20);
        let mut large = vec![255; (3 * width * height * scale * scale) as usize];
        self.draw(
            BitMapBackend::with_buffer(&mut large, (scale * width, scale * height)),
            scale,
            true,
        )?;

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let pixels = averaged(&large, width as usize, scale as usize);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .map_err(failed)?;
        Ok(png)
    }

    fn draw<B: DrawingBackend>(&self, backend: B, scale: u32, is_bitmap: bool) -> Result<()> {
        register_font();
        let y_ticks = ticks(self.window.y, self.window.pixels[1] / 50.0);
        let widest = longest(y_ticks.iter().map(|tick| &tick.1)).max(3);
        let left = (25.0 + CHARACTER_WIDTH * widest as f64).min(f64::from(self.size[0]) / 2.0);
        let window = Window {
            pixels: [f64::from(self.size[0]) - left - 20.0, self.window.pixels[1]],
            ..self.window
        };

        let origin = [left, top_margin(self.title.is_some())];
        let canvas = Canvas {
            area: backend.into_drawing_area(),
            scale: scale.into(),
            origin,
            window,
            is_bitmap,
        };

        canvas.area.fill(&WHITE).map_err(failed)?;
        canvas.axes(&y_ticks, &self.axis_names)?;
        for (layer, colour) in self.layers.iter().zip(PALETTE.iter().cycle()) {
            canvas.layer(layer, *colour)?;
        }
        if self.layers.len() > 1 {
            canvas.legend(&self.layers)?;
        }
        if let Some(title) = &self.title {
            let room = (window.pixels[0] / (1.15 * CHARACTER_WIDTH)) as usize;
            canvas.text(
                &one_line(title, room),
                [window.pixels[0] / 2.0, -18.0],
                18.0,
                HPos::Center,
            )?;
        }
        canvas.area.present().map_err(failed)
    }
}

/// The mean of each square of `scale` by `scale` pixels.
fn averaged(large: &[u8], width: usize, scale: usize) -> Vec<u8> {
    let mut small = Vec::with_capacity(large.len() / (scale * scale));
    let mut sums = vec![0u16; 3 * width * scale];
    for band in large.chunks_exact(sums.len() * scale) {
        sums.fill(0);
        for row in band.chunks_exact(sums.len()) {
            for (sum, value) in sums.iter_mut().zip(row) {
                *sum += u16::from(*value);
            }
        }
        for square in sums.chunks_exact(3 * scale) {
            let mean = |channel: usize| {
                (0..scale)
                    .map(|index| square[3 * index + channel])
                    .sum::<u16>()
                    / (scale * scale) as u16
            };
            small.extend([mean(0) as u8, mean(1) as u8, mean(2) as u8]);
        }
    }
    small
}

/// plotters escapes markup, but not the characters that XML forbids.
fn one_line(text: &str, room: usize) -> String {
    let allowed = |c: char| {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            ' '
        } else {
            c
        }
    };
    let cut = text.chars().nth(room).map(|_| '…');
    text.chars()
        .take(room.saturating_sub(usize::from(cut.is_some())))
        .map(allowed)
        .chain(cut)
        .collect()
}

/// Its methods take pixels from the top left corner of the frame.
struct Canvas<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    scale: f64,
    origin: Point,
    window: Window,
    is_bitmap: bool,
}

impl<B: DrawingBackend> Canvas<B> {
    fn place(&self, [x, y]: Point) -> (i32, i32) {
        (
            ((self.origin[0] + x) * self.scale).round() as i32,
            ((self.origin[1] + y) * self.scale).round() as i32,
        )
    }

    fn line(&self, path: &[Point], colour: RGBColor, width: f64) -> Result<()> {
        budget::charge(20 * path.len() as u64);
        let style = colour.stroke_width((width * self.scale).round() as u32);
        let points: Vec<_> = path.iter().map(|point| self.place(*point)).collect();
        if !self.is_bitmap {
            return self
                .area
                .draw(&PathElement::new(points, style))
                .map_err(failed);
        }
        // The bitmap backend mitres its joins, which throws long spikes at sharp turns.
        for pair in points.windows(2).filter(|pair| pair[0] != pair[1]) {
            self.area
                .draw(&PathElement::new(pair, style))
                .map_err(failed)?;
        }
        for joint in &path[1..path.len() - 1] {
            self.dot(*joint, colour, 0.4 * width)?;
        }
        Ok(())
    }

    fn dot(&self, centre: Point, colour: RGBColor, radius: f64) -> Result<()> {
        budget::charge(50);
        self.area
            .draw(&Circle::new(
                self.place(centre),
                (radius * self.scale) as u32,
                colour.filled(),
            ))
            .map_err(failed)
    }

    fn rectangle(&self, corners: [Point; 2], style: ShapeStyle) -> Result<()> {
        self.area
            .draw(&Rectangle::new(
                corners.map(|corner| self.place(corner)),
                style,
            ))
            .map_err(failed)
    }

    fn text(&self, text: &str, at: Point, size: f64, anchor: HPos) -> Result<()> {
        // The SVG backend shrinks a font by a fifth, and the bitmap backend by less.
        let size = size * self.scale * if self.is_bitmap { 0.93 } else { 1.0 };
        let style = ("sans-serif", size)
            .into_font()
            .color(&INK)
            .pos(Pos::new(anchor, VPos::Center));
        self.area
            .draw_text(text, &style, self.place(at))
            .map_err(failed)
    }

    fn axes(&self, y_ticks: &[(f64, String)], names: &[String; 2]) -> Result<()> {
        let Window {
            x,
            y,
            pixels: [width, height],
        } = self.window;
        let widest = longest(ticks(x, width / 70.0).iter().map(|tick| &tick.1));
        let spacing = (1.6 * CHARACTER_WIDTH * (widest + 1) as f64).max(70.0);
        let x_ticks = ticks(x, width / spacing);
        let vertical = |value: f64| [0.0, height].map(|end| [x.fraction(value) * width, end]);
        let horizontal =
            |value: f64| [0.0, width].map(|end| [end, (1.0 - y.fraction(value)) * height]);

        for (value, label) in &x_ticks {
            self.line(&vertical(*value), GRID, 1.0)?;
            self.text(
                label,
                [vertical(*value)[0][0], height + 12.0],
                14.0,
                HPos::Center,
            )?;
        }
        for (value, label) in y_ticks {
            self.line(&horizontal(*value), GRID, 1.0)?;
            self.text(label, [-6.0, horizontal(*value)[0][1]], 14.0, HPos::Right)?;
        }
        for (range, axis) in [(x, vertical(0.0)), (y, horizontal(0.0))] {
            if range.contains(0.0) {
                self.line(&axis, AXIS, 1.0)?;
            }
        }
        let frame = [
            [0.0, 0.0],
            [width, 0.0],
            [width, height],
            [0.0, height],
            [0.0, 0.0],
        ];
        self.line(&frame, FRAME, 1.0)?;

        self.text(
            &one_line(&names[0], 30),
            [width / 2.0, height + 29.0],
            15.0,
            HPos::Center,
        )?;
        self.text(
            &one_line(&names[1], 2),
            [5.0 - self.origin[0], height / 2.0],
            15.0,
            HPos::Left,
        )
    }

    fn layer(&self, layer: &Layer, colour: RGBColor) -> Result<()> {
        let window = self.window;
        for (bin, count) in layer.bars.iter().filter(|bar| bar.1 > 0) {
            let inside = |[x, y]: Point| {
                [
                    x.clamp(0.0, window.pixels[0]),
                    y.clamp(0.0, window.pixels[1]),
                ]
            };
            let [mut top, bottom] = [[bin.min, *count as f64], [bin.max, 0.0]]
                .map(|corner| inside(window.to_pixels(corner)));
            top[0] += ((bottom[0] - top[0]) / 4.0).min(1.0);
            self.rectangle([top, bottom], colour.mix(0.8).filled())?;
        }

        let poles = layer.features.iter().flat_map(|features| &features.poles);
        for x in poles
            .take(40)
            .map(|pole| window.x.fraction(*pole) * window.pixels[0])
        {
            let ends = [[x, 0.0], [x, window.pixels[1]]].map(|end| self.place(end));
            let (dash, style) = (self.scale as u32, AXIS.stroke_width(self.scale as u32));
            self.dashes(ends, 7 * dash, style)?;
        }

        for part in layer.trace.paths.iter().flat_map(|path| window.clip(path)) {
            self.line(&thinned(&part, 0.12), colour, 2.0)?;
        }

        let radius = if layer.dots.len() > 500 { 1.5 } else { 3.5 };
        let mut dots: Vec<_> = layer
            .dots
            .iter()
            .filter(|dot| window.contains(**dot))
            .map(|dot| window.to_pixels(*dot))
            .collect();
        let mut seen = std::collections::HashSet::new();
        dots.retain(|dot| seen.insert(dot.map(|along| along as i32)));
        for dot in dots {
            self.dot(dot, colour, radius)?;
        }
        Ok(())
    }

    /// A dashed vertical line.
    fn dashes(
        &self,
        [(x, top), (_, bottom)]: [(i32, i32); 2],
        length: u32,
        style: ShapeStyle,
    ) -> Result<()> {
        let dash = |start: i32| {
            PathElement::new([(x, start), (x, bottom.min(start + length as i32))], style)
        };
        for start in (top..bottom).step_by(2 * length as usize) {
            self.area.draw(&dash(start)).map_err(failed)?;
        }
        Ok(())
    }

    /// Draws the legend, in the place where it hides least.
    fn legend(&self, layers: &[Layer]) -> Result<()> {
        const ROW: f64 = 17.0;
        let [width, height] = self.window.pixels;
        let room = (0.6 * width / CHARACTER_WIDTH) as usize;
        let labels: Vec<_> = layers
            .iter()
            .map(|layer| one_line(&layer.label, room))
            .collect();

        let size = [
            38.0 + 0.93 * CHARACTER_WIDTH * longest(labels.iter()) as f64,
            6.0 + ROW * layers.len() as f64,
        ];

        let hidden = |corner: &Point| {
            let points = layers
                .iter()
                .flat_map(|layer| layer.trace.paths.iter().flatten().chain(&layer.dots));
            let is_under = |point: &Point| {
                (0..2).all(|axis| (0.0..size[axis]).contains(&(point[axis] - corner[axis])))
            };
            points
                .map(|point| self.window.to_pixels(*point))
                .filter(is_under)
                .count()
        };
        let (right, bottom) = (width - size[0] - 6.0, height - size[1] - 6.0);
        let choices = [
            [right, 6.0],
            [6.0, 6.0],
            [right, bottom],
            [6.0, bottom],
            [right / 2.0, 6.0],
        ];
        let [x, y] = choices.into_iter().min_by_key(hidden).unwrap_or_default();

        let corners = [[x, y], [x + size[0], y + size[1]]];
        self.rectangle(corners, WHITE.mix(0.9).filled())?;
        self.rectangle(corners, AXIS.mix(0.5).stroke_width(1))?;
        for (index, (label, colour)) in labels.iter().zip(PALETTE.iter().cycle()).enumerate() {
            let row = y + 3.0 + ROW * (index as f64 + 0.5);
            if layers[index].dots.is_empty() {
                self.line(&[[x + 7.0, row], [x + 23.0, row]], *colour, 2.0)?;
            } else {
                self.dot([x + 15.0, row], *colour, 3.5)?;
            }
            self.text(label, [x + 29.0, row], 14.0, HPos::Left)?;
        }
        Ok(())
    }
}
