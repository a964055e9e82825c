//! Judges two methods that the user names, as a scan would.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use bstr::{BStr, ByteSlice};

use crate::config::{LeftOut, PairRules, Scope};
use crate::finding::{DropReason, Exclusion, Exemption, Inspection, JudgedPair, Place, PlaceKind};
use crate::lang::{Code, CodeId, Fragment, ParsedFile};
use crate::matching::{Comparison, Retriever, block_threshold, shared_blocks};
use crate::model::{Model, Placement, Sketch, share_only_a_block};
use crate::site::MethodSite;
use crate::source::SourceFile;

pub(super) struct Inspector<'a> {
    pub head: Retriever<'a>,
    pub model: &'a Model,
    pub scope: &'a Scope,
    /// This tells why `.gitattributes` leaves out a file.
    pub marked: &'a dyn Fn(&BStr) -> Option<LeftOut>,
}

/// A method, or a block of it.
struct Inspected<'a> {
    code: Fragment<'a>,
    method: MethodSite,
    sketch: Sketch,
}

impl Inspector<'_> {
    /// Each spot is a file and any line of the method.
    pub fn inspect(&self, [(file_a, line_a), (file_b, line_b)]: &[(SourceFile, u32); 2]) -> Result<Inspection> {
        let parse = |file: &SourceFile| self.head.files.parse(file)?.map_err(|skip| anyhow!("{} is {skip}", file.path));
        let (parsed_a, parsed_b) = (parse(file_a)?, parse(file_b)?);
        let (a, b) = (self.method_at(file_a, &parsed_a, *line_a)?, self.method_at(file_b, &parsed_b, *line_b)?);

        let whole = self.judge(&a, &b)?;
        let min_words = self.scope.min_block_tokens;
        let mut block = None;
        if (!whole.is_clone || share_only_a_block(&a.sketch, &b.sketch, min_words))
            && let Some([in_a, in_b]) = shared_blocks(&a.sketch, &b.sketch, min_words).first()
            && let (Some(a), Some(b)) = (a.block(in_a), b.block(in_b))
        {
            block = Some(self.judge(&a, &b)?);
        }
        Ok(Inspection { whole, block, exemptions: self.exemptions(&a, &b) })
    }

    /// Takes the innermost method at the line.
    fn method_at<'a>(&self, file: &SourceFile, parsed: &'a ParsedFile, line: u32) -> Result<Inspected<'a>> {
        let method = parsed.methods().iter().rfind(|method| parsed.lines(&method.tokens).contains(&line));
        let method = method
            .with_context(|| format!("{} has no method at line {line}: `clonebot methods` lists them", file.path))?;
        let code = Code::of(parsed, method);
        let site = MethodSite::new(file, parsed, method, CodeId::of(&code));
        let sketch = self.head.sketch_code(&code, self.head.origin(&site))?;
        Ok(Inspected { code: Fragment::whole(parsed, method), method: site, sketch })
    }

    fn exemptions(&self, a: &Inspected, b: &Inspected) -> Vec<Exemption> {
        let mut exemptions = Vec::new();
        for Inspected { code, method, .. } in [a, b] {
            let path = method.file.path.as_bstr();
            let exclusion = match self.scope.left_out(path) {
                Some(reason) => Some(Exclusion::File(reason)),
                None if (self.marked)(path).is_some() => Some(Exclusion::MarkedFile),
                None => self.scope.methods.verdict_on(path, *code).map(Exclusion::Method),
            };
            if let Some(exclusion) = exclusion {
                exemptions.push(Exemption::Method(method.name.clone(), exclusion));
            }
        }
        let (a, b, pairs) = (&a.method, &b.method, &self.scope.pairs);
        let reasons = [
            (pairs.is_accepted(a, b), DropReason::Accepted),
            (PairRules::are_primitive_twins(a, b), DropReason::PrimitiveTwins),
            (PairRules::are_mirrors(a, b), DropReason::Mirror),
            (!pairs.part(a.path()).is_compared_with(pairs.part(b.path())), DropReason::Isolated),
        ];
        exemptions.extend(reasons.into_iter().filter(|(holds, _)| *holds).map(|(_, reason)| Exemption::Pair(reason)));
        exemptions
    }

    fn judge(&self, a: &Inspected, b: &Inspected) -> Result<JudgedPair> {
        let score = self.model.score_pair(&a.sketch, &b.sketch)?.at(Placement::of(&a.method.file, &b.method.file));
        let threshold = if a.code.is_whole() { self.model.threshold } else { block_threshold(self.model) };
        let comparison = Comparison::new(a.code, b.code);
        Ok(JudgedPair {
            places: [a.place(), b.place()],
            excerpts: [comparison.original_excerpt(), comparison.copy_excerpt()],
            kind: comparison.kind(),
            score,
            threshold,
            is_clone: score >= threshold,
            picture: self.model.picture(&a.sketch, &b.sketch)?,
        })
    }
}

impl Inspected<'_> {
    fn block(&self, statements: &Range<usize>) -> Option<Self> {
        let code = self.code.block(statements)?;
        let sketch = self.sketch.part(&Code::of(code.file, code.method), statements);
        Some(Self { code, method: self.method.clone(), sketch })
    }

    fn place(&self) -> Place {
        let kind = if self.code.is_whole() { PlaceKind::Method } else { PlaceKind::Block };
        Place::in_method(&self.method, kind, self.code.file.span(&self.code.tokens()))
    }
}
