//! Pairs whose answer is known from where they came from.

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Method};
use super::labels::Labelled;
use super::mutate::{Edits, Mutator};
use crate::model::{Bag, Image, Sketch};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// One method in two releases of a project.
    Release,
    Mutated,
    /// Retrieved from another project, and with the same name.
    Namesake,
    LabelledClone,
    /// Retrieved from another project.
    Stranger,
    /// Retrieved from the same project, with little in common.
    Neighbour,
    /// One method's opening and closing around another's work.
    Sibling,
    LabelledOther,
}

impl Source {
    pub fn is_clone(self) -> bool {
        self <= Self::LabelledClone
    }
}

pub struct Example {
    pub image: Image,
    pub source: Source,
    pub held_out: bool,
}

/// Below this overlap, two releases of a method are a rewrite and two namesakes mere chance.
const LEAST_CLONE_OVERLAP: f32 = 0.4;
/// Above it, a retrieved method may well be a clone, and only reading can tell.
const MOST_STRANGER_OVERLAP: f32 = 0.5;
const MOST_NEIGHBOUR_OVERLAP: f32 = 0.35;
/// A name that more of a project's classes use is an override's, and says nothing about the code.
const MOST_NAMESAKES: usize = 4;

pub fn make(corpus: &Corpus, labelled: &[Labelled], seed: u64, progress: &dyn Progress) -> Result<Vec<Example>> {
    let mut names: FxHashMap<(usize, &str), usize> = FxHashMap::default();
    for method in &corpus.methods {
        *names.entry((method.project, &method.site().name)).or_default() += 1;
    }
    progress.start("Pairing", corpus.methods.len());
    let made = corpus.methods.par_iter().enumerate().map(|(number, method)| {
        progress.step();
        // A generator for each method, so that threads do not change the draw.
        let rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number as u64).fork();
        let mut maker = Maker { corpus, names: &names, method, rng, examples: Vec::new() };
        maker.within_project()?;
        maker.across_projects()?;
        Ok(maker.examples)
    });
    let mut examples: Vec<Example> = made.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    progress.finish();
    examples.extend(labelled.iter().map(|&Labelled { methods, is_clone }| {
        let [a, b] = methods.map(|number| &corpus.methods[number]);
        let source = if is_clone { Source::LabelledClone } else { Source::LabelledOther };
        Example { image: Image::of(&a.sketch, &b.sketch), source, held_out: a.held_out || b.held_out }
    }));
    Ok(examples)
}

struct Maker<'a> {
    corpus: &'a Corpus,
    names: &'a FxHashMap<(usize, &'a str), usize>,
    method: &'a Method,
    rng: Rng,
    examples: Vec<Example>,
}

impl Maker<'_> {
    fn within_project(&mut self) -> Result<()> {
        let Self { corpus, method, .. } = *self;
        let retrieved = corpus.retrieve(method.project, &method.code)?;
        if let Some(release) = retrieved.iter().find(|other| is_other_release(method, other))
            && overlap(&method.sketch, &release.sketch) >= LEAST_CLONE_OVERLAP
        {
            self.add(release, Source::Release);
        }
        let is_unlike = |other: &&Method| overlap(&method.sketch, &other.sketch) < MOST_NEIGHBOUR_OVERLAP;
        let unlike: Vec<&Method> =
            retrieved.into_iter().filter(is_unlike).filter(|other| !is_other_release(method, other)).collect();
        if let Some(neighbour) = self.rng.choice(&unlike) {
            self.add(neighbour, Source::Neighbour);
        }

        let stranger = &corpus.methods[self.rng.usize(corpus.projects[method.project].methods.clone())];
        let donor = self.rng.choice(unlike).unwrap_or(stranger);
        let edits = Edits::random(&mut self.rng);
        let with_sibling = self.rng.f32() < 0.4 && is_unlike(&donor);
        let mut mutator = Mutator { rng: &mut self.rng, donor: &donor.code };
        let copy = mutator.copy(&method.code, edits);
        let sibling = with_sibling.then(|| mutator.sibling(&method.code)).flatten();
        self.add_sketch(&Sketch::new(&copy), Source::Mutated);
        if let Some(sibling) = sibling {
            self.add_sketch(&Sketch::new(&sibling), Source::Sibling);
        }
        Ok(())
    }

    fn across_projects(&mut self) -> Result<()> {
        let Self { corpus, method, names, .. } = *self;
        let is_override = |method: &Method| names[&(method.project, method.site().name.as_str())] > MOST_NAMESAKES;
        let mut nearest: Option<(f32, &Method)> = None;
        for project in self.rng.choose_multiple((0..corpus.projects.len()).filter(|&other| other != method.project), 6)
        {
            let Some(&other) = corpus.retrieve(project, &method.code)?.first() else { continue };
            let overlap = overlap(&method.sketch, &other.sketch);
            if other.site().name == method.site().name {
                if overlap >= LEAST_CLONE_OVERLAP && !is_override(method) && !is_override(other) {
                    self.add(other, Source::Namesake);
                }
            } else if overlap < MOST_STRANGER_OVERLAP && nearest.is_none_or(|(best, _)| overlap > best) {
                nearest = Some((overlap, other));
            }
        }
        if let Some((_, stranger)) = nearest {
            self.add(stranger, Source::Stranger);
        }
        Ok(())
    }

    /// A pair across the split would leak, and is dropped.
    fn add(&mut self, other: &Method, source: Source) {
        if other.held_out == self.method.held_out {
            self.add_sketch(&other.sketch, source);
        }
    }

    fn add_sketch(&mut self, other: &Sketch, source: Source) {
        self.examples.push(Example {
            image: Image::of(&self.method.sketch, other),
            source,
            held_out: self.method.held_out,
        });
    }
}

fn is_other_release(a: &Method, b: &Method) -> bool {
    let (a, b) = (a.site(), b.site());
    a.path != b.path && a.class == b.class && a.name == b.name
}

/// A rough measure, only for dropping pairs whose source cannot be trusted to tell the answer.
fn overlap(a: &Sketch, b: &Sketch) -> f32 {
    let shared = a.shared(b);
    shared.likeness(Bag::ShapeGrams).midpoint(shared.likeness(Bag::ApiGrams))
}
