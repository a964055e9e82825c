//! Pairs whose answer is known from where they came from.

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::baselines::Baselines;
use super::corpus::{Corpus, Method};
use super::mutate::{Edits, Mutator};
use crate::model::{Bag, Network, Placement, Sketch};
use crate::progress::Progress;
use crate::syntax::{Code, Word, gram};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// One method in two releases of a project.
    Release,
    Mutated,
    /// The same code, at most with other variable names.
    Verbatim,
    /// A stretch of statements, and a mutated copy of it.
    Block,
    /// Look-alikes with one name in two projects.
    Namesake,
    LabelledClone,
    /// Retrieved from another project.
    Stranger,
    /// Retrieved from the same project, with little in common.
    Neighbour,
    /// One method's opening and closing around another's work.
    Sibling,
    /// Stretches of two neighbours.
    OtherBlock,
    LabelledOther,
}

impl Source {
    pub fn is_clone(self) -> bool {
        self <= Self::LabelledClone
    }

    fn labelled(is_clone: bool) -> Self {
        if is_clone { Self::LabelledClone } else { Self::LabelledOther }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Release => "one method in two releases",
            Self::Mutated => "mutated copies",
            Self::Verbatim => "verbatim copies, some variables renamed",
            Self::Block => "mutated blocks",
            Self::OtherBlock => "blocks of retrieved methods",
            Self::Namesake => "namesakes in two projects",
            Self::LabelledClone | Self::LabelledOther => "labelled",
            Self::Stranger => "retrieved from another project",
            Self::Neighbour => "retrieved from the same project",
            Self::Sibling => "one opening and closing around other work",
        }
    }

    pub fn is_labelled(self) -> bool {
        matches!(self, Self::LabelledClone | Self::LabelledOther)
    }
}

pub struct Example<N: Network> {
    pub image: N::Image,
    pub source: Source,
    pub placement: Placement,
    /// Only for a pair that is held out.
    pub baselines: Option<Baselines>,
}

impl<N: Network> Example<N> {
    pub fn is_held_out(&self) -> bool {
        self.baselines.is_some()
    }

    fn new([a, b]: [(&Code, &Sketch); 2], source: Source, placement: Placement, held_out: bool) -> Self {
        Self { image: N::image(a.1, b.1), source, placement, baselines: held_out.then(|| Baselines::of(a.0, b.0)) }
    }

    /// A pair across the split would leak, and is dropped.
    fn real(a: &Method, b: &Method, source: Source) -> Option<Self> {
        (a.held_out == b.held_out)
            .then(|| Self::new([a, b].map(|side| (&side.code, &side.sketch)), source, a.placement(b), a.held_out))
    }

    /// To train on, wherever its methods stand.
    pub fn labelled([a, b]: [&Method; 2], is_clone: bool) -> Self {
        Self::new([a, b].map(|side| (&side.code, &side.sketch)), Source::labelled(is_clone), a.placement(b), false)
    }
}

/// Below this overlap, two releases of a method are a rewrite and two namesakes mere chance.
const LEAST_CLONE_OVERLAP: f32 = 0.4;
/// Above it, a retrieved method may well be a clone, and only reading can tell.
const MOST_STRANGER_OVERLAP: f32 = 0.5;
const MOST_NEIGHBOUR_OVERLAP: f32 = 0.35;
/// A name that more of a project's classes use is an override's, and says nothing about the code.
const MOST_NAMESAKES: usize = 6;
/// Namesakes are paired each with each, so a name is dropped that would fill more projects than this.
const MOST_PROJECTS: usize = 32;
const STRANGER_PROJECTS: usize = 3;
const SIBLING_SHARE: f32 = 0.4;
const VERBATIM_SHARE: f32 = 0.3;

/// Pairs that are made for each method that is `wanted`.
pub fn unlabelled<N: Network>(
    corpus: &Corpus,
    wanted: impl Fn(&Method) -> bool + Sync,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Example<N>>> {
    let mut namesakes: FxHashMap<&str, Vec<&Method>> = FxHashMap::default();
    for method in &corpus.methods {
        namesakes.entry(&method.place().name).or_default().push(method);
    }
    namesakes.retain(|_, methods| {
        methods.len() <= MOST_NAMESAKES * MOST_PROJECTS
            && methods.chunk_by(|a, b| a.project == b.project).all(|own| own.len() <= MOST_NAMESAKES)
    });
    progress.start("Pairing", corpus.methods.len());
    let made = corpus.methods.par_iter().enumerate().map(|(number, method)| {
        progress.step();
        // A generator for each method, so that threads do not change the draw.
        let rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number as u64).fork();
        let mut maker = Maker { corpus, namesakes: &namesakes, method, rng, examples: Vec::new() };
        if wanted(method) && !method.code.body().is_empty() {
            maker.within_project()?;
            maker.across_projects()?;
        }
        Ok(maker.examples)
    });
    let examples = made.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    progress.finish();
    Ok(examples)
}

pub fn labelled<N: Network>(corpus: &Corpus) -> Vec<Example<N>> {
    let pairs = corpus.labelled.par_iter().flat_map(|(_, pairs)| pairs);
    let examples = pairs.filter_map(|pair| {
        let [a, b] = corpus.sides(pair);
        // Users expect a verbatim copy to be reported, however slight, so none is taught as noise.
        let is_verbatim = gram(a.code.body(), Word::meaning) == gram(b.code.body(), Word::meaning);
        Example::real(a, b, Source::labelled(pair.is_clone))
            .filter(|example| pair.is_clone || !is_verbatim || example.is_held_out())
    });
    examples.collect()
}

struct Maker<'a, N: Network> {
    corpus: &'a Corpus,
    namesakes: &'a FxHashMap<&'a str, Vec<&'a Method>>,
    method: &'a Method,
    rng: Rng,
    examples: Vec<Example<N>>,
}

impl<N: Network> Maker<'_, N> {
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

        if N::READS_TOKENS {
            // Mutated code has no tokens, and renaming changes none of their ids.
            self.add(method, Source::Verbatim);
            return Ok(());
        }
        let stranger = &corpus.methods[self.rng.usize(corpus.projects[method.project].methods.clone())];
        let donor = self.rng.choice(unlike).unwrap_or(stranger);
        self.invent(donor, is_unlike(&donor))
    }

    fn invent(&mut self, donor: &Method, donor_is_unlike: bool) -> Result<()> {
        let Self { corpus, method, .. } = *self;
        let mut rng = self.rng.fork();
        let (edits, with_sibling) = (Edits::random(&mut rng), rng.f32() < SIBLING_SHARE);
        let (renaming, with_verbatim) = (
            Edits { variables: (2.0 * rng.f32() - 0.5).clamp(0.0, 1.0), ..Edits::default() },
            rng.f32() < VERBATIM_SHARE,
        );
        let mut mutator = Mutator { rng: &mut rng, donor: &donor.code };
        let whole = (&method.code, &method.sketch);
        // Overrides of one method are often near copies by nature; only reading tells which matter.
        if !method.code.overrides() || edits.variables == 1.0 {
            self.add_invented(whole, &mutator.copy(&method.code, edits), Source::Mutated)?;
        }
        if with_verbatim {
            self.add_invented(whole, &mutator.copy(&method.code, renaming), Source::Verbatim)?;
        }
        if let Some(sibling) = mutator.sibling(&method.code).filter(|_| with_sibling && donor_is_unlike) {
            self.add_invented(whole, &sibling, Source::Sibling)?;
        }
        if let Some(block) = mutator.block(&method.code) {
            let own = (&block, &corpus.sketch(method.project, &block)?);
            self.add_invented(own, &mutator.copy(&block, edits), Source::Block)?;
            if let Some(other) = mutator.block(&donor.code)
                && overlap(own.1, &corpus.sketch(method.project, &other)?) < MOST_NEIGHBOUR_OVERLAP
            {
                self.add_invented(own, &other, Source::OtherBlock)?;
            }
        }
        Ok(())
    }

    fn across_projects(&mut self) -> Result<()> {
        let Self { corpus, method, namesakes, .. } = *self;
        let name = method.place().name.as_str();
        for other in namesakes.get(name).into_iter().flatten().filter(|other| other.project > method.project) {
            if overlap(&method.sketch, &other.sketch) >= LEAST_CLONE_OVERLAP {
                self.add(other, Source::Namesake);
            }
        }

        let is_stranger =
            |&project: &usize| project != method.project && corpus.projects[project].held_out == method.held_out;
        let mut nearest: Option<(f32, &Method)> = None;
        for project in self.rng.choose_multiple((0..corpus.projects.len()).filter(is_stranger), STRANGER_PROJECTS) {
            let Some(&other) = corpus.retrieve(project, &method.code)?.first() else { continue };
            let overlap = overlap(&method.sketch, &other.sketch);
            if other.place().name != name
                && overlap < MOST_STRANGER_OVERLAP
                && nearest.is_none_or(|(best, _)| overlap > best)
            {
                nearest = Some((overlap, other));
            }
        }
        if let Some((_, stranger)) = nearest {
            self.add(stranger, Source::Stranger);
        }
        Ok(())
    }

    fn add(&mut self, other: &Method, source: Source) {
        self.examples.extend(Example::real(self.method, other, source));
    }

    fn add_invented(&mut self, own: (&Code, &Sketch), other: &Code, source: Source) -> Result<()> {
        let sketch = self.corpus.sketch(self.method.project, other)?;
        // Only a verbatim copy is as plain a case in one file as in two.
        let same_file_share = if source == Source::Verbatim { 0.6 } else { 0.1 };
        let placement = if self.rng.f32() < same_file_share { Placement::SameFile } else { Placement::Apart };
        self.examples.push(Example::new([own, (other, &sketch)], source, placement, self.method.held_out));
        Ok(())
    }
}

fn is_other_release(a: &Method, b: &Method) -> bool {
    let (a, b) = (a.place(), b.place());
    a.path != b.path && a.class == b.class && a.name == b.name
}

/// A rough measure, only for dropping pairs whose source cannot be trusted to tell the answer.
fn overlap(a: &Sketch, b: &Sketch) -> f32 {
    let shared = a.shared(b);
    shared.likeness(Bag::ShapeGrams).midpoint(shared.likeness(Bag::ApiGrams))
}
