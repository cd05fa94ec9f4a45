//! Moves a ball along solids, and never through one.
//!
//! A solid stops the ball only if it would get deeper than its skin. So a tile that is level with the one under the ball
//! does not catch it, and a floor of tiles is one floor.

use fearless_simd::{Simd, f32x16, mask32x16};
use glam::DVec3;
use smallvec::SmallVec;

use super::Listed;
use crate::error::{check_points, check_radius};
use crate::lanes::Entries;
use crate::narrow::{Body, Clearance, Line, Passage, PlainPassage, Proxy, ProxyPassage, RoundedBox, skin};
use crate::query::{Corridor, Metric, Reach};
use crate::{Error, Id, SpatialIndex, Vector};

/// How many surfaces a ball meets in one slide before it stays where it has got to.
const MAX_BOUNCES: usize = 12;

/// How often a ball that overlaps solids is pushed out of the deepest.
const MAX_PUSHES: usize = 8;

/// How many solids a buried centre is taken through, in search of the open.
const MAX_ESCAPE_STEPS: usize = 256;

/// A ball that does not fit may sink by this share of the room that it has, so that rounding does not hold it still.
const PLAY: f64 = 1e-6;

/// A normal with less than this much of its length along the free axes is a floor's, and not a wall's.
const MIN_WALL_NORMAL: f64 = 0.5;

impl<V: Vector> SpatialIndex<V> {
    /// Where each ball ends, on its way from one point to the other, when it slides along the objects in `mask`.
    ///
    /// It never passes through one. If it starts in some, it is first taken out by the shortest way; where it does not
    /// fit, it gets no deeper.
    pub fn slide_many(&self, from: &[V], to: &[V], radius: f32, mask: u32) -> Result<Vec<V>, Error> {
        if from.len() != to.len() {
            let lengths = format_args!("{} for {} in from", to.len(), from.len());
            return Err(Error::invalid("the number of points in to", lengths, "the same"));
        }
        check_points("from", from)?;
        check_points("to", to)?;
        check_radius("radius", radius)?;
        let solids = Solids { index: self, mask, except: &Listed::default(), axes: DVec3::ONE };
        let slide = |(from, to): (&V, &V)| {
            let ball = solids.settle(from.widen(), radius.into(), 0.0);
            solids.narrow(solids.slide(&ball, to.widen()))
        };
        Ok(from.iter().zip(to).map(slide).collect())
    }
}

/// A ball, and what is known of its surroundings.
#[derive(Clone, Copy)]
pub struct Ball {
    pub center: DVec3,
    pub radius: f64,
    pub skin: f64,
    /// No solid is nearer to the centre than this. It is negative inside one.
    pub room: f64,
    /// Away from the nearest solid.
    outward: DVec3,
}

impl Ball {
    /// Whether it can go to a point without a thought for solids.
    #[inline]
    pub fn is_clear_to(&self, point: DVec3) -> bool {
        self.room - self.radius >= self.center.distance(point)
    }
}

pub struct Solids<'a, V: Vector> {
    pub index: &'a SpatialIndex<V>,
    pub mask: u32,
    pub except: &'a Listed,
    /// 1 for each axis along which a ball may be turned aside, and 0 for the others.
    pub axes: DVec3,
}

impl<'a, V: Vector> Solids<'a, V> {
    /// Sliding can take a ball past the last finite number.
    pub fn narrow(&self, point: DVec3) -> V {
        V::narrow(point.clamp(DVec3::splat(f32::MIN.into()), DVec3::splat(f32::MAX.into())))
    }

    /// The solids within a distance of a point, and maybe a few more.
    #[inline]
    pub fn near(&self, point: DVec3, distance: f64, mut visit: impl FnMut(Id, Body<'a, V>)) {
        let index = self.index;
        index.within(Reach::new(point, distance), self.mask).for_each(|id| {
            let place = index.tree.place(id).filter(|_| !self.except.contains(id));
            let body = place.map(|place| index.body(&index.tree.object(place)));
            if let Some(body) = body.filter(|body| !body.is_far_from(point, distance)) {
                visit(id, body);
            }
        });
    }

    /// The ball at a centre, knowing of the solids within `sight` of it.
    #[inline]
    pub fn look(&self, ball: &Ball, center: DVec3, sight: f64) -> Ball {
        let mut nearest = (ball.radius + sight, Id::from(-1), DVec3::ZERO);
        self.near(center, nearest.0, |id, body| {
            let Clearance { gap, contact } = body.clearance(center, || DVec3::X);
            if (gap, id) < (nearest.0, nearest.1) {
                nearest = (gap, id, contact.normal);
            }
        });
        Ball { center, room: nearest.0, outward: nearest.2, ..*ball }
    }

    /// A ball that has been taken out of the solids, as far as it can be.
    #[inline]
    pub fn settle(&self, center: DVec3, radius: f64, sight: f64) -> Ball {
        // Even a point needs some size, or rounding would put it inside.
        let skin = skin(radius, center) + f64::from(f32::MIN_POSITIVE);
        let ball = Ball { center, radius: radius.max(2.0 * skin), skin, room: 0.0, outward: DVec3::ZERO };
        let ball = self.look(&ball, center, sight);
        if ball.room >= ball.radius - skin / 2.0 { ball } else { self.push_out(ball, sight) }
    }

    fn push_out(&self, mut ball: Ball, sight: f64) -> Ball {
        if ball.room <= 0.0 {
            let Some(center) = self.escape(&ball) else { return ball };
            ball = self.look(&ball, center, sight);
        }
        // A ball that does not fit would be pushed to and fro, so it moves only to where it has more room.
        let mut best = ball;
        for _ in 0..MAX_PUSHES {
            let push = self.unit_push(ball.outward).unwrap_or(ball.outward) * (ball.radius - ball.room);
            ball = self.look(&ball, self.slide(&ball, ball.center + push), sight);
            if ball.room >= ball.radius - ball.skin / 2.0 {
                return ball;
            }
            if ball.room > best.room + ball.skin {
                best = ball;
            }
        }
        best
    }

    /// The move along the free axes that goes one unit along a wall's normal.
    #[inline]
    pub fn unit_push(&self, normal: DVec3) -> Option<DVec3> {
        let free = normal * self.axes;
        (free.length_squared() >= MIN_WALL_NORMAL * MIN_WALL_NORMAL).then(|| free / free.length_squared())
    }

    /// The nearest point in the open for a centre that is inside a solid. The way out of one may lead into the next, so
    /// it follows several ways at once, always the shortest so far.
    fn escape(&self, ball: &Ball) -> Option<DVec3> {
        let directions = DVec3::AXES[..V::AXES].iter().flat_map(|&axis| [-axis, axis]);
        let mut ways: Vec<_> = [ball.outward].into_iter().chain(directions).map(|direction| (0.0, direction)).collect();
        for _ in 0..MAX_ESCAPE_STEPS {
            let (distance, direction) = ways.iter_mut().min_by(|a, b| f64::total_cmp(&a.0, &b.0))?;
            let (line, mut onward) = (Line::new(ball.center + *direction * *distance, *direction), 0.0);
            self.near(line.origin, ball.skin, |_, body| {
                if body.distance_to(line.origin) <= ball.skin / 2.0 {
                    onward =
                        proxy_passage(&line, ball.skin, &body).map_or(onward, |passage| passage.exit().max(onward));
                }
            });
            if onward == 0.0 {
                return Some(line.origin);
            }
            *distance += onward;
        }
        None
    }

    /// Where a ball ends on its way to a point. One that is still buried goes freely.
    #[inline]
    pub fn slide(&self, ball: &Ball, to: DVec3) -> DVec3 {
        let end = if ball.is_clear_to(to) || ball.room <= 0.0 { to } else { self.slide_along(ball, to) };
        // Where a tiny ball has gone far, rounding could put it across a wall. It then goes as a larger one.
        let safe_radius = 2.0 * skin(0.0, end);
        if safe_radius > 4.0 * ball.radius && self.narrow(end).widen() != end {
            return self.slide_as_larger(ball, safe_radius, to);
        }
        end
    }

    #[cold]
    fn slide_as_larger(&self, ball: &Ball, radius: f64, to: DVec3) -> DVec3 {
        self.slide(&self.settle(ball.center, radius, 0.0), to)
    }

    fn slide_along(&self, ball: &Ball, to: DVec3) -> DVec3 {
        let inner_radius = (ball.radius - ball.skin).min(ball.room * (1.0 - PLAY));
        let (mut center, mut wish) = (ball.center, to - ball.center);
        let axes = if wish * self.axes == wish { self.axes } else { DVec3::ONE };
        let (mut motion, mut normals) = (wish, SmallVec::<[DVec3; MAX_BOUNCES]>::new());
        for _ in 0..MAX_BOUNCES {
            let length = motion.length();
            if length == 0.0 {
                break;
            }
            let line = Line::new(center, motion);
            let corridor = Corridor::new(&line, DVec3::splat(inner_radius), length);
            let slider = Slider { line, radius: inner_radius, length, corridor, except: self.except };
            let Some(found) = self.index.first(&slider, self.mask) else {
                return if normals.is_empty() { to } else { center + motion };
            };

            let body = found.body(self.index);
            let normal = body.clearance(center + line.unit() * found.distance, || -line.unit()).contact.normal;
            let travel = entry(&line, ball.radius, &body).map_or(0.0, |entry| entry.clamp(0.0, found.distance));
            center += motion * (travel / length);
            wish *= 1.0 - travel / length;
            if travel > ball.skin {
                normals.clear();
            }
            normals.push((normal * axes).normalize_or(normal));
            motion = clip(wish, &normals);
        }
        center
    }
}

/// The most of a motion that leads into none of some surfaces: along one of them, or along the crease of two.
fn clip(motion: DVec3, normals: &[DVec3]) -> DVec3 {
    let along_one = normals.iter().map(|&normal| motion - normal * motion.dot(normal).min(0.0));
    let pairs = normals.iter().enumerate().flat_map(|(i, a)| normals[..i].iter().map(move |&b| a.cross(b)));
    let along_two = pairs.filter_map(DVec3::try_normalize).map(|crease| crease * motion.dot(crease));
    let rounding = motion.length() * 1e-12;
    let is_open = |way: &DVec3| normals.iter().all(|&normal| way.dot(normal) >= -rounding);
    let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
    along_one.chain(along_two).filter(is_open).filter(|way| way.length() > rounding).fold(DVec3::ZERO, longer)
}

fn entry<V: Vector>(line: &Line, radius: f64, body: &Body<'_, V>) -> Option<f64> {
    match body.convex {
        None => PlainPassage::new(line, radius, RoundedBox::of(&body.bounds)).map(|passage| passage.entry()),
        Some(_) => proxy_passage(line, radius, body).map(|passage| passage.entry()),
    }
}

fn proxy_passage<'a, V: Vector>(line: &Line, radius: f64, body: &Body<'a, V>) -> Option<ProxyPassage<'a>> {
    ProxyPassage::new(line, Proxy::ball(line.origin, radius, V::AXES), body.proxy())
}

/// One straight stretch of a slide.
struct Slider<'a, V> {
    line: Line,
    radius: f64,
    length: f64,
    corridor: Corridor<V>,
    except: &'a Listed,
}

impl<V: Vector> Metric<V> for Slider<'_, V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, entries: &Entries<V, S>) -> (f32x16<S>, mask32x16<S>) {
        self.corridor.lower_bounds(simd, entries)
    }

    fn distance(&self, id: Id, body: &Body<'_, V>) -> Option<f64> {
        if self.except.contains(id) {
            return None;
        }
        // The solid is all behind the plane of its nearest point. That settles most cases without a sweep.
        let Clearance { gap, contact } = body.clearance(self.line.origin, || -self.line.unit());
        let closing = -contact.normal.dot(self.line.unit());
        if closing <= 0.0 || closing * self.length < gap - self.radius {
            return None;
        }
        if gap <= self.radius {
            return Some(0.0);
        }
        entry(&self.line, self.radius, body).map(|entry| entry.max(0.0)).filter(|&entry| entry <= self.length)
    }
}
