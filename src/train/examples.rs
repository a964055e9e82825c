//! Makes pairs whose answer is known from where they came from.

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::baselines::Baselines;
use super::corpus::{Corpus, CorpusMethod};
use super::learner::Learner;
use super::mutate::{Edits, Mutator};
use crate::lang::{Code, Word, hash_words};
use crate::model::{Bag, Network, Placement, Sketch};
use crate::support::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairSource {
    /// One method in two releases of a project.
    Release,
    Mutated,
    /// The same code, at most with other variable names.
    Verbatim,
    /// A run of statements, and a mutated copy of it.
    Block,
    /// Similar methods that have one name in two projects.
    Namesake,
    LabelledClone,
    /// A method, and one that was retrieved for it from another project.
    Stranger,
    /// A method, and one that was retrieved for it from the same project but has little in common with it.
    Neighbour,
    /// A method, and its first and last statements around another method's body.
    Sibling,
    /// Runs of statements from two neighbours.
    OtherBlock,
    LabelledOther,
}

impl PairSource {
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
    pub source: PairSource,
    pub placement: Placement,
    /// These are worked out only for a pair that is held out.
    pub baselines: Option<Baselines>,
}

impl<N: Network> Example<N> {
    pub fn is_held_out(&self) -> bool {
        self.baselines.is_some()
    }

    fn new([a, b]: [(&Code, &Sketch); 2], source: PairSource, placement: Placement, held_out: bool) -> Result<Self> {
        let ((a_code, a_sketch), (b_code, b_sketch)) = (a, b);
        let baselines = held_out.then(|| Baselines::of(a_code, b_code));
        Ok(Self { image: N::image(a_sketch, b_sketch)?, source, placement, baselines })
    }

    /// Returns `None` for a pair across the split, which would leak held-out code into training.
    fn real(a: &CorpusMethod, b: &CorpusMethod, source: PairSource) -> Result<Option<Self>> {
        if a.held_out != b.held_out {
            return Ok(None);
        }
        Self::new([a, b].map(|side| (&side.code, &side.sketch)), source, a.placement(b), a.held_out).map(Some)
    }

    /// Makes a pair to train on, even if its methods are held out.
    pub(crate) fn labelled([a, b]: [&CorpusMethod; 2], is_clone: bool) -> Result<Self> {
        Self::new([a, b].map(|side| (&side.code, &side.sketch)), PairSource::labelled(is_clone), a.placement(b), false)
    }
}

/// Below this overlap, two releases of a method are a rewrite and two namesakes mere chance.
const MIN_CLONE_OVERLAP: f32 = 0.4;
/// Above this overlap, a retrieved method may well be a clone, and only reading can tell.
const MAX_STRANGER_OVERLAP: f32 = 0.5;
const MAX_NEIGHBOUR_OVERLAP: f32 = 0.35;
/// A name that more of a project's classes use is an override's, and says nothing about the code.
const MAX_NAMESAKES: usize = 6;
/// All namesakes are paired with each other, so a name is dropped if it would fill more projects than this.
const MAX_PROJECTS: usize = 32;
const STRANGER_PROJECTS: usize = 3;
const SIBLING_SHARE: f32 = 0.4;
const VERBATIM_SHARE: f32 = 0.3;

/// Makes pairs for each method that is `wanted`.
pub fn unlabelled<N: Learner>(
    corpus: &Corpus,
    wanted: impl Fn(&CorpusMethod) -> bool + Sync,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Example<N>>> {
    if N::READS_SOURCE {
        corpus.read_tokens()?;
    }
    let mut namesakes: FxHashMap<&str, Vec<&CorpusMethod>> = FxHashMap::default();
    for method in &corpus.methods {
        namesakes.entry(&method.place().name).or_default().push(method);
    }
    namesakes.retain(|_, methods| {
        methods.len() <= MAX_NAMESAKES * MAX_PROJECTS
            && methods.chunk_by(|a, b| a.project == b.project).all(|own| own.len() <= MAX_NAMESAKES)
    });
    progress.start("Pairing", corpus.methods.len());
    let made = corpus.methods.par_iter().enumerate().map(|(number, method)| {
        progress.step();
        // Each method has its own generator, so that the order of the threads does not change what is drawn.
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

pub fn labelled<N: Network>(corpus: &Corpus) -> Result<Vec<Example<N>>> {
    let pairs = corpus.labelled.par_iter().flat_map(|(_, pairs)| pairs);
    let examples = pairs.map(|pair| {
        let [a, b] = corpus.sides(pair);
        // Users expect a verbatim copy to be reported, however slight, so none is taught as noise.
        let is_verbatim = hash_words(a.code.body(), Word::anonymized) == hash_words(b.code.body(), Word::anonymized);
        let example = Example::real(a, b, PairSource::labelled(pair.is_clone))?;
        Ok(example.filter(|example| pair.is_clone || !is_verbatim || example.is_held_out()))
    });
    Ok(examples.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

struct Maker<'a, N: Network> {
    corpus: &'a Corpus,
    namesakes: &'a FxHashMap<&'a str, Vec<&'a CorpusMethod>>,
    method: &'a CorpusMethod,
    rng: Rng,
    examples: Vec<Example<N>>,
}

impl<N: Learner> Maker<'_, N> {
    fn within_project(&mut self) -> Result<()> {
        let Self { corpus, method, .. } = *self;
        let retrieved = corpus.retrieve(method.project, &method.code)?;
        if let Some(release) = retrieved.iter().find(|other| is_other_release(method, other))
            && overlap(&method.sketch, &release.sketch) >= MIN_CLONE_OVERLAP
        {
            self.add(release, PairSource::Release)?;
        }
        let is_unlike = |other: &&CorpusMethod| overlap(&method.sketch, &other.sketch) < MAX_NEIGHBOUR_OVERLAP;
        let unlike: Vec<&CorpusMethod> =
            retrieved.into_iter().filter(is_unlike).filter(|other| !is_other_release(method, other)).collect();
        if let Some(neighbour) = self.rng.choice(&unlike) {
            self.add(neighbour, PairSource::Neighbour)?;
        }

        if N::READS_SOURCE {
            // Mutated code has no source to read, and renaming would change no token's kind.
            return self.add(method, PairSource::Verbatim);
        }
        let stranger = &corpus.methods[self.rng.usize(corpus.projects[method.project].methods.clone())];
        let donor = self.rng.choice(unlike).unwrap_or(stranger);
        self.invent(donor, is_unlike(&donor))
    }

    fn invent(&mut self, donor: &CorpusMethod, donor_is_unlike: bool) -> Result<()> {
        let Self { corpus, method, .. } = *self;
        let mut rng = self.rng.fork();
        let edits = Edits::random(&mut rng);
        let with_sibling = rng.f32() < SIBLING_SHARE;
        let renaming = Edits { variables: (2.0 * rng.f32() - 0.5).clamp(0.0, 1.0), ..Edits::default() };
        let with_verbatim = rng.f32() < VERBATIM_SHARE;
        let mut mutator = Mutator { rng: &mut rng, donor: &donor.code };
        let whole = (&method.code, &method.sketch);
        // Overrides of one method are often near copies by nature; only reading tells which matter.
        if !method.code.overrides() || edits.variables == 1.0 {
            self.add_invented(whole, &mutator.copy(&method.code, edits), PairSource::Mutated)?;
        }
        if with_verbatim {
            self.add_invented(whole, &mutator.copy(&method.code, renaming), PairSource::Verbatim)?;
        }
        if let Some(sibling) = mutator.sibling(&method.code)
            && with_sibling
            && donor_is_unlike
        {
            self.add_invented(whole, &sibling, PairSource::Sibling)?;
        }
        if let Some(block) = mutator.block(&method.code) {
            let own = (&block, &corpus.sketch(method.project, &block)?);
            self.add_invented(own, &mutator.copy(&block, edits), PairSource::Block)?;
            if let Some(other) = mutator.block(&donor.code)
                && overlap(own.1, &corpus.sketch(method.project, &other)?) < MAX_NEIGHBOUR_OVERLAP
            {
                self.add_invented(own, &other, PairSource::OtherBlock)?;
            }
        }
        Ok(())
    }

    fn across_projects(&mut self) -> Result<()> {
        let Self { corpus, method, namesakes, .. } = *self;
        let name = method.place().name.as_str();
        for other in namesakes.get(name).into_iter().flatten().filter(|other| other.project > method.project) {
            if overlap(&method.sketch, &other.sketch) >= MIN_CLONE_OVERLAP {
                self.add(other, PairSource::Namesake)?;
            }
        }

        let is_stranger =
            |&project: &usize| project != method.project && corpus.projects[project].held_out == method.held_out;
        let mut nearest: Option<(f32, &CorpusMethod)> = None;
        for project in self.rng.choose_multiple((0..corpus.projects.len()).filter(is_stranger), STRANGER_PROJECTS) {
            let Some(&other) = corpus.retrieve(project, &method.code)?.first() else { continue };
            let overlap = overlap(&method.sketch, &other.sketch);
            if other.place().name != name
                && overlap < MAX_STRANGER_OVERLAP
                && nearest.is_none_or(|(best, _)| overlap > best)
            {
                nearest = Some((overlap, other));
            }
        }
        if let Some((_, stranger)) = nearest {
            self.add(stranger, PairSource::Stranger)?;
        }
        Ok(())
    }

    fn add(&mut self, other: &CorpusMethod, source: PairSource) -> Result<()> {
        self.examples.extend(Example::real(self.method, other, source)?);
        Ok(())
    }

    fn add_invented(&mut self, own: (&Code, &Sketch), other: &Code, source: PairSource) -> Result<()> {
        let sketch = self.corpus.sketch(self.method.project, other)?;
        // Only a verbatim copy is as plain a case in one file as in two.
        let same_file_share = if source == PairSource::Verbatim { 0.6 } else { 0.1 };
        let placement = if self.rng.f32() < same_file_share { Placement::SameFile } else { Placement::Apart };
        self.examples.push(Example::new([own, (other, &sketch)], source, placement, self.method.held_out)?);
        Ok(())
    }
}

fn is_other_release(a: &CorpusMethod, b: &CorpusMethod) -> bool {
    let (a, b) = (a.place(), b.place());
    a.path != b.path && a.class == b.class && a.name == b.name
}

/// Measures similarity roughly. It serves only to drop pairs whose source cannot be trusted to tell the answer.
fn overlap(a: &Sketch, b: &Sketch) -> f32 {
    let shared = a.shared(b);
    shared.likeness(Bag::ShapeGrams).midpoint(shared.likeness(Bag::ApiGrams))
}
