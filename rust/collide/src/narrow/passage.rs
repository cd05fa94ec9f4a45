//! Where a shape that moves along a whole line, backwards too, passes through another.

use std::hint::select_unpredictable;

use glam::DVec3;

use super::core::Core;
use super::gjk;
use super::line::Span;
use super::proxy::Proxy;
use super::{Clearance, Contact, Line, RoundedBox};

/// A graze takes the most steps: each closes three quarters of the gap.
const MAX_STEPS: usize = 64;

/// A direction across a gap of this many tolerances is precise enough for a normal.
const NORMAL_GAP: f64 = 4096.0;

/// A box whose volume is a smaller share than this of an upright one's has faces too near to parallel to clip a line by.
const MIN_UPRIGHTNESS: f64 = 1e-3;

/// What a query may ask of a passage. Only the entry is worked out before it is asked for.
pub trait Passage {
    /// The distance to the first touch, which is negative if that is behind the start.
    fn entry(&self) -> f64;

    /// The distance to the last touch.
    fn exit(&self) -> f64;

    /// Where the first touch is.
    fn contact(&self) -> Contact;

    /// The gap at the start, where it can be told.
    fn start(&self) -> Option<Clearance>;

    /// Distances that differ by less than this are one.
    fn tolerance(&self) -> f64;
}

/// A ball's passage through a ball or an axis-aligned box.
pub struct PlainPassage<'a> {
    line: &'a Line,
    radius: f64,
    target: RoundedBox,
    span: Span,
}

impl<'a> PlainPassage<'a> {
    #[inline]
    pub fn new(line: &'a Line, radius: f64, target: RoundedBox) -> Option<Self> {
        Some(Self { line, radius, target, span: line.span(target.core, radius + target.radius)? })
    }
}

impl Passage for PlainPassage<'_> {
    #[inline]
    fn entry(&self) -> f64 {
        self.span.entry
    }

    #[inline]
    fn exit(&self) -> f64 {
        self.span.exit
    }

    #[inline]
    fn contact(&self) -> Contact {
        let RoundedBox { core, radius } = self.target;
        let (normal, nearest) = self.line.contact(core, radius + self.radius, self.span.entry);
        Contact { position: nearest + normal * radius, normal }
    }

    #[inline]
    fn start(&self) -> Option<Clearance> {
        self.target.clearance_of(self.line.origin, self.radius)
    }

    #[inline]
    fn tolerance(&self) -> f64 {
        0.0
    }
}

/// Any shape's passage through any other.
pub struct ProxyPassage<'a> {
    sweep: Sweep<'a>,
    entry: f64,
    exit: Option<f64>,
    contact: Option<Contact>,
}

impl<'a> ProxyPassage<'a> {
    /// Only the line's direction counts.
    #[inline(always)]
    pub fn new(line: &Line, mover: Proxy<'a>, target: Proxy<'a>) -> Option<Self> {
        let sweep = Sweep { mover, target, unit: line.unit(), tolerance: mover.tolerance(&target) };
        let line = Line { origin: mover.origin - target.origin, ..*line };
        let reach = mover.radius + target.radius;
        // Rays through boxes, and rays and balls through capsules, are common enough to have closed forms.
        let (span, contact) = match (mover.core, target.core) {
            (Core::Point, Core::Box(halves)) if reach == 0.0 && sweep.is_upright(halves) => {
                sweep.through_box(&line, halves).map(|(span, contact)| (span, Some(contact)))?
            }
            _ if sweep.passes_by() => return None,
            (Core::Point, Core::Segment(ends)) if reach > sweep.tolerance * NORMAL_GAP => {
                (line.capsule_span(ends, reach + sweep.tolerance)?, None)
            }
            _ => {
                let (entry, contact) = sweep.approach()?;
                return Some(Self { sweep, entry, exit: None, contact: Some(contact) });
            }
        };
        Some(Self { sweep, entry: span.entry, exit: Some(span.exit), contact })
    }
}

impl Passage for ProxyPassage<'_> {
    #[inline]
    fn entry(&self) -> f64 {
        self.entry
    }

    fn exit(&self) -> f64 {
        let from_beyond = || Some(-Sweep { unit: -self.sweep.unit, ..self.sweep }.approach()?.0);
        self.exit.or_else(from_beyond).map_or(self.entry, |exit| exit.max(self.entry))
    }

    fn contact(&self) -> Contact {
        self.contact.unwrap_or_else(|| {
            // Only a ball's passage through a capsule leaves it for later.
            let Sweep { mover, target, unit, .. } = &self.sweep;
            let center = mover.origin - target.origin + *unit * self.entry;
            let nearest = target.core.point_near(center).unwrap_or_default();
            target.contact(nearest, (center - nearest).normalize_or(-*unit))
        })
    }

    fn start(&self) -> Option<Clearance> {
        let Sweep { mover, target, unit, .. } = &self.sweep;
        // Where the cores meet, the depth below the face of the entry is the best that is known.
        target.clearance_of(mover).or_else(|| {
            let contact = self.contact();
            Some(Clearance { gap: -self.entry * contact.normal.dot(*unit), contact })
        })
    }

    #[inline]
    fn tolerance(&self) -> f64 {
        self.sweep.tolerance * NORMAL_GAP
    }
}

#[derive(Clone, Copy)]
struct Sweep<'a> {
    mover: Proxy<'a>,
    target: Proxy<'a>,
    unit: DVec3,
    tolerance: f64,
}

impl Sweep<'_> {
    fn closest_at(&self, distance: f64) -> gjk::Closest {
        let offset = self.mover.origin - self.target.origin + self.unit * distance;
        gjk::closest(&self.mover.core, offset, &self.target.core, self.tolerance, |_, _| false)
    }

    /// A quick test that most misses pass: a plane along the line has the two shapes on its two sides.
    #[inline(always)]
    fn passes_by(&self) -> bool {
        let Self { mover, target, unit, tolerance } = self;
        let offset = target.origin - mover.origin;
        let across = unit.cross(offset.cross(*unit));
        let gap = across.dot(offset + target.core.support(-across) - mover.core.support(across));
        gap > (mover.radius + target.radius + tolerance * NORMAL_GAP) * across.length()
    }

    /// Newton's method on the gap, which is convex along the line: so no step goes past the first touch.
    fn approach(self) -> Option<(f64, Contact)> {
        let Self { mover, target, unit, tolerance } = &self;
        let reach = mover.radius + target.radius;
        let middle = (target.origin - mover.origin).dot(*unit);
        let range = (mover.core.reach() + target.core.reach() + reach) * 1.25;
        let (mut distance, mut normal) = (middle - range, -*unit);
        for _ in 0..MAX_STEPS {
            let closest = self.closest_at(distance);
            let gap = closest.distance - reach;
            if gap > *tolerance || closest.distance > tolerance * NORMAL_GAP {
                normal = closest.away / closest.distance;
            }
            if gap <= *tolerance {
                return Some((distance, target.contact(closest.point, normal)));
            }
            let closing = -normal.dot(*unit);
            distance += gap / closing;
            if closing <= 0.0 || distance > middle + range {
                return None;
            }
        }
        None
    }

    #[inline(always)]
    fn is_upright(&self, halves: [DVec3; 3]) -> bool {
        let volume = self.target.face_normals(halves)[0].dot(halves[0]);
        let upright: f64 = halves[..self.target.axes].iter().map(|half| half.abs().max_element()).product();
        volume.abs() > upright * MIN_UPRIGHTNESS
    }

    /// Clips a line, relative to the target, by each pair of its faces.
    #[inline(always)]
    fn through_box(&self, line: &Line, halves: [DVec3; 3]) -> Option<(Span, Contact)> {
        let (mut span, mut entered) = (Span::WHOLE, DVec3::ZERO);
        for (normal, half) in self.target.face_normals(halves).into_iter().zip(halves).take(self.target.axes) {
            let width = normal.dot(half).abs() + self.tolerance * normal.abs().max_element();
            let (start, step) = (line.origin.dot(normal), line.direction.dot(normal));
            let slab = line.between(step, -width - start, width - start)?;
            entered = select_unpredictable(slab.entry > span.entry, normal * -step.signum(), entered);
            span = span.clipped(slab);
        }
        let span = span.unless_empty()?;
        Some((span, self.target.contact(line.origin + self.unit * span.entry, entered.normalize_or(-self.unit))))
    }
}
