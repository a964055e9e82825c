//! Two methods that someone names, as a scan would judge them.

use anyhow::{Context, Result, anyhow};
use bstr::BStr;

use super::blocks::{parts, threshold};
use super::comparison::Comparison;
use super::text::Text;
use super::{CloneKind, Detector, Excerpt, sketch};
use crate::model::{Opening, Picture, Placement, Sketch, share_only_a_stretch};
use crate::scope::PairRules;
use crate::site::Site;
use crate::snapshot::Content;
use crate::syntax::{Code, JavaFile};

#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub path: &'a BStr,
    pub content: Content,
    pub line: u32,
}

pub struct Inspection {
    pub whole: Judged,
    /// The largest block that they share, unless they are clones as a whole.
    pub block: Option<Judged>,
    /// Why a scan would say nothing of them, whatever their score.
    pub exemptions: Vec<String>,
}

pub struct Judged {
    pub sites: [Site; 2],
    pub excerpts: [Excerpt; 2],
    pub kind: CloneKind,
    pub score: f32,
    pub threshold: f32,
    pub is_clone: bool,
    pub picture: Picture,
}

struct Side<'a> {
    text: Text<'a>,
    site: Site,
    sketch: Sketch,
}

impl Detector<'_> {
    pub fn inspect(&self, spots: [Spot; 2]) -> Result<Inspection> {
        let parse =
            |Spot { path, content, .. }| self.files.parse(path, content)?.map_err(|skip| anyhow!("{path} is {skip}"));
        let files = [parse(spots[0])?, parse(spots[1])?];
        let mut exemptions = Vec::new();
        let sides = [
            self.method_at(spots[0], &files[0], &mut exemptions)?,
            self.method_at(spots[1], &files[1], &mut exemptions)?,
        ];
        let [a, b] = &sides;
        if !self.scope.pairs.allows(&a.site, &b.site) || self.scope.pairs.is_accepted(&a.site, &b.site) {
            exemptions.push("the pair is accepted, or is one method for two primitive types".into());
        }
        if !PairRules::may_share(self.scope.pairs.part(spots[0].path), self.scope.pairs.part(spots[1].path)) {
            exemptions.push("they are in two isolated parts".into());
        }

        let whole = self.judge(&sides)?;
        let least = self.config.min_block_tokens;
        let is_whole = whole.is_clone && !share_only_a_stretch(&a.sketch, &b.sketch, least);
        let shared = if is_whole { Vec::new() } else { parts(&a.sketch, &b.sketch, least) };
        let block = shared.first().and_then(|[of_a, of_b]| Some([a.part(of_a)?, b.part(of_b)?]));
        let block = block.map(|sides| self.judge(&sides)).transpose()?;
        Ok(Inspection { whole, block, exemptions })
    }

    /// The innermost one.
    fn method_at<'a>(&self, spot: Spot, file: &'a JavaFile, exemptions: &mut Vec<String>) -> Result<Side<'a>> {
        let Spot { path, content, line } = spot;
        let method = file.methods().iter().rfind(|method| file.lines(&method.tokens).contains(&line));
        let method =
            method.with_context(|| format!("{path} has no method at line {line}: `clonebot methods` lists them"))?;
        let text = Text::whole(file, method);
        let (site, ignored) = text.site(path, content, self.scope);
        let of_file = self.scope.left_out(path).map(|reason| reason.reason().to_owned());
        let of_attributes = || (!(self.checks_file)(path)).then(|| "marked in .gitattributes".to_owned());
        let of_method = || ignored.map(|reason| reason.to_string());
        let reason = of_file.or_else(of_attributes).or_else(of_method);
        exemptions.extend(reason.map(|reason| format!("`{}` is ignored ({reason})", site.qualified_name())));
        Ok(Side::new(text, site, sketch(self.index, &Code::of(file, method))?))
    }

    fn judge(&self, [a, b]: &[Side; 2]) -> Result<Judged> {
        let score = self.model.score(&[(&a.sketch, &b.sketch)])?[0].at(Placement::of(&a.site.path, &b.site.path));
        let threshold = if a.text.is_whole() { self.model.threshold } else { threshold(self.model) };
        let comparison = Comparison::new(a.text, b.text);
        Ok(Judged {
            sites: [a.site.clone(), b.site.clone()],
            excerpts: comparison.excerpts(),
            kind: comparison.kind,
            score,
            threshold,
            is_clone: score >= threshold,
            picture: self.model.picture(&a.sketch, &b.sketch),
        })
    }
}

impl<'a> Side<'a> {
    fn new(text: Text<'a>, site: Site, mut sketch: Sketch) -> Self {
        sketch.opening = Opening::of(&text.file.tokens()[text.tokens()]);
        Self { text, site, sketch }
    }

    fn part(&self, statements: &std::ops::Range<usize>) -> Option<Self> {
        let Text { file, method, .. } = self.text;
        let tokens = file.block(method, Vec::from_iter(file.statements(method.body())).get(statements.clone())?)?;
        let sketch = self.sketch.part(&Code::of(file, method), statements);
        Some(Self::new(self.text.narrowed(tokens.clone()), self.site.narrowed(file, &tokens), sketch))
    }
}
