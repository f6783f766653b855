//! Coverage by pair of parameters, drawn as a triangle with the names on its diagonal.

use maud::{Markup, html};
use pairwise_core::{Model, Profile, Share};

use crate::findings::Findings;
use crate::wording::{abridged, grouped, percent};

/// With more parameters than this, the least covered are drawn.
const MOST_DRAWN: usize = 110;
/// Up to this many, each cell has its figure in it.
const MOST_WITH_FIGURES: usize = 18;
/// Up to this many, two maps fit side by side.
const MOST_SIDE_BY_SIDE: usize = 8;
const LONGEST_LABEL: usize = 24;

/// A class in the style sheet, and the least percentage of each of its shades.
#[derive(Clone, Copy)]
struct Palette(&'static str, [u32; 7]);

/// At the strength asked for, the smallest gap must stand out.
const ASKED: Palette = Palette("asked", [100, 95, 90, 80, 65, 50, 0]);
const NEXT: Palette = Palette("next", [100, 90, 75, 60, 45, 25, 0]);

pub fn render(findings: &Findings) -> Markup {
    let (analysis, model) = (&findings.analysis, findings.model());
    let asked = Map::new(model, &analysis.asked, ASKED).map(|map| map.figure(findings));
    let next = analysis.next.as_ref().and_then(|next| Map::new(model, next, NEXT));
    let is_large = model.parameters.len() > MOST_SIDE_BY_SIDE;
    // A large map of one colour says no more than a sentence does.
    let is_folded = is_large && findings.missing_count() == 0 && next.is_some();
    html! {
        @if asked.is_some() || next.is_some() {
            section {
                h2 { "Coverage by pair of parameters" }
                p.muted {
                    "Each cell is the share covered of the combinations that involve both the "
                    "parameter above it and the one to its right."
                }
                div.maps.large[is_large] {
                    @match asked {
                        Some(asked) if is_folded => details {
                            summary {
                                "At strength " (analysis.asked.strength) ", every cell is 100%"
                            }
                            (asked)
                        },
                        Some(asked) => (asked),
                        None => {},
                    }
                    @if let Some(next) = next { (next.figure(findings)) }
                }
            }
        }
    }
}

struct Map<'m> {
    model: &'m Model,
    profile: &'m Profile,
    palette: Palette,
    /// The parameters that are drawn, in the model's order.
    drawn: Vec<usize>,
}

impl<'m> Map<'m> {
    /// `None` if no combination involves two parameters.
    fn new(model: &'m Model, profile: &'m Profile, palette: Palette) -> Option<Self> {
        let all = 0..model.parameters.len();
        let overall = |p: usize| {
            let shares = all.clone().map(|q| profile.between(p, q));
            let add = |sum: (u64, u64), share: Share| {
                (sum.0 + u64::from(share.covered), sum.1 + u64::from(share.feasible))
            };
            let (covered, feasible) = shares.fold((0, 0), add);
            (feasible > 0).then(|| (covered as f64 / feasible as f64, p))
        };
        let mut ranked: Vec<(f64, usize)> = all.clone().filter_map(overall).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut drawn: Vec<usize> = ranked.iter().take(MOST_DRAWN).map(|&(_, p)| p).collect();
        drawn.sort_unstable();
        (!drawn.is_empty()).then_some(Self { model, profile, palette, drawn })
    }

    fn figure(&self, findings: &Findings) -> Markup {
        html! {
            figure class=(self.palette.0) {
                figcaption {
                    b { (findings.noun(self.profile)) "s" }
                    @if self.model.parameters.len() > MOST_DRAWN {
                        span.muted { " for the " (self.drawn.len()) " least covered parameters" }
                    }
                }
                div.map { (self.drawing()) aside { (legend(self.palette)) (self.weakest()) } }
            }
        }
    }

    fn drawing(&self) -> Markup {
        let count = self.drawn.len();
        let side = (820 / count).clamp(8, 44);
        let font = (side + 1).min(13);
        let (width, height) = ((count - 1) * side + 160, count * side + 2);
        html! {
            svg width=(width) viewBox={ "0 0 " (width) " " (height) } font-size=(font) role="img"
                aria-label="Heat map" {
                @for (line, &p) in self.drawn.iter().enumerate() {
                    @for (column, &q) in self.drawn[..line].iter().enumerate() {
                        (self.cell(q, p, column * side, line * side, side))
                    }
                    text x=(line * side + side.min(20) / 4) y=(line * side + side / 2 + font * 3 / 8) {
                        (label(self.name(p)))
                    }
                }
            }
        }
    }

    fn cell(&self, p: usize, q: usize, x: usize, y: usize, side: usize) -> Markup {
        let share = self.profile.between(p, q);
        let whole = percent_of(share) as u32;
        let shade = self.palette.1.iter().position(|&least| whole >= least).unwrap_or_default();
        let has_figure = self.drawn.len() <= MOST_WITH_FIGURES;
        html! {
            @if share.feasible > 0 {
                rect class={ "s" (shade) } x=(x) y=(y) width=(side - 1) height=(side - 1) {
                    @if has_figure || share.covered < share.feasible {
                        title {
                            (label(self.name(p))) " × " (label(self.name(q))) ": "
                            (share.covered) " of " (share.feasible)
                        }
                    }
                }
                @if has_figure {
                    text class={ "in t" (shade) } x=(x + side / 2) y=(y + side / 2 + 4) { (whole) "%" }
                }
            }
        }
    }

    fn weakest(&self) -> Markup {
        let drawn = &self.drawn;
        let pairs =
            drawn.iter().enumerate().flat_map(|(at, &q)| drawn[..at].iter().map(move |&p| (p, q)));
        let mut pairs: Vec<_> = pairs.map(|(p, q)| (self.profile.between(p, q), p, q)).collect();
        pairs.retain(|(share, ..)| share.covered < share.feasible);
        pairs.sort_by(|a, b| percent_of(a.0).total_cmp(&percent_of(b.0)));
        html! {
            @if drawn.len() > MOST_SIDE_BY_SIDE && !pairs.is_empty() {
                table.plain {
                    tr { th colspan="2" { "Least covered" } }
                    @for &(share, p, q) in pairs.iter().take(5) {
                        tr {
                            td { (label(self.name(p))) " × " (label(self.name(q))) }
                            td.number { (grouped(share.covered)) " of " (grouped(share.feasible)) }
                        }
                    }
                }
            }
        }
    }

    fn name(&self, parameter: usize) -> &str {
        &self.model.parameters[parameter].name
    }
}

fn percent_of(share: Share) -> f64 {
    percent(share.covered.into(), share.feasible.into())
}

fn label(name: &str) -> String {
    abridged(name, LONGEST_LABEL)
}

fn legend(Palette(_, shades): Palette) -> Markup {
    html! {
        div.legend {
            @for (shade, least) in shades.iter().enumerate().rev() {
                span { i class={ "s" (shade) } {} (least) @if shade == 0 { "%" } @else { "+" } }
            }
        }
    }
}
