//! The signals that the tree, the source and the page give about a name that does not resolve.

use std::collections::HashMap;

use super::claim::{Claim, Form, Named, Presence, Series};
use super::lookup::{has_tail, in_other_case, is_for_an_empty_folder, joins_neighbours, parents};
use super::pages::Page;
use super::records::is_in_a_record;
use super::signal::{self, Signal};
use super::symbols::{self, Symbol};
use super::wanted::Wanted;
use super::wording::{self, doubt_after, doubt_before, points_at};
use crate::parse::markdown::{Block, Kind, Link};
use crate::parse::text::tail;
use crate::parse::words::Words;
use crate::parse::{glob, path};
use crate::prose::paths::is_placeholder;
use crate::scanner::Repo;
use crate::scanner::role::{self, Role};

/// A command that is said to run "a single test" shows how, on any test.
static ANY_ONE: Words = Words::new(&[
    "single",
    "specific",
    "individual",
    "particular",
    "one",
    "example",
    "e.g",
    "单个",
    "指定",
    "特定",
    "示例",
]);

/// Fewer names than this may all be a library's by chance.
const MIN_BORROWED: usize = 3;
/// So many links of a paragraph are read for each of its names, which keeps a long index from taking quadratic time.
const MAX_LINKS: usize = 20;

/// The names of a series, a block or a page.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// They resolve as this repository's.
    own: usize,
    /// Symbols that the source uses and does not define.
    borrowed: usize,
    absent: usize,
}

impl Tally {
    fn mostly_resolves(self) -> bool {
        self.own > 0 && self.own >= self.absent
    }

    fn is_mostly_borrowed(self) -> bool {
        self.borrowed >= MIN_BORROWED && self.borrowed + self.absent > 3 * self.own
    }
}

pub struct Evidence<'a> {
    repo: &'a Repo,
    pages: &'a [Page<'a>],
    wanted: &'a Wanted,
    has_code: bool,
    by_series: HashMap<(usize, Series), Tally>,
    /// Paths and symbols are counted apart.
    by_block: HashMap<(usize, usize, Named), Tally>,
    by_page: HashMap<(usize, Named), Tally>,
}

impl<'a> Evidence<'a> {
    /// `claims` hold their final presence.
    pub fn new(
        repo: &'a Repo,
        pages: &'a [Page],
        wanted: &'a Wanted,
        claims: &[Claim],
    ) -> Evidence<'a> {
        let mut evidence = Evidence {
            repo,
            pages,
            wanted,
            has_code: repo.all_paths().any(role::is_program),
            by_series: HashMap::new(),
            by_block: HashMap::new(),
            by_page: HashMap::new(),
        };
        let says_nothing_of_others = |claim: &Claim| match claim.named {
            Named::Symbol => symbols::is_plain_type(&claim.written),
            named => named == Named::Heading,
        };
        for claim in claims.iter().filter(|claim| !says_nothing_of_others(claim)) {
            let is_own = || claim.named == Named::Path || Symbol::of(repo, claim).is_own(wanted);
            let is_found = claim.presence == Presence::Found;
            let own = usize::from(is_found && is_own());
            let absent = usize::from(claim.presence == Presence::Absent);
            let of_series = claim
                .series
                .map(|series| evidence.by_series.entry((claim.page, series)).or_default());
            let of_block = evidence
                .by_block
                .entry((claim.page, claim.block, claim.named))
                .or_default();
            let of_page = evidence
                .by_page
                .entry((claim.page, claim.named))
                .or_default();
            for tally in of_series.into_iter().chain([of_block, of_page]) {
                tally.own += own;
                tally.borrowed += usize::from(is_found) - own;
                tally.absent += absent;
            }
        }
        evidence
    }

    /// Every signal but those from history. `name` is the part of a symbol that the source lacks.
    pub fn signals(&self, claim: &Claim, name: &str) -> Vec<Signal> {
        let mut signals = match (claim.presence, claim.named) {
            (Presence::Found, _) => return Vec::new(),
            (Presence::Ignored, _) => return vec![signal::IGNORED],
            (Presence::MadeByTools, _) => return vec![signal::MADE_BY_TOOLS],
            (Presence::OutOfSight, _) => return vec![signal::OUT_OF_SIGHT],
            (Presence::Absent, Named::Heading) => return vec![signal::LINK],
            (Presence::Absent, Named::Path) => self.of_path(claim),
            (Presence::Absent, Named::Symbol) => self.of_symbol(claim, name),
        };
        let doubt = self.doubt(claim).filter(|doubt| !signals.contains(doubt));
        signals.extend(doubt);
        // An example of a way to spell names need not be spelt like any file.
        if doubt == Some(signal::EXAMPLE) && !claim.trimmed().contains('/') {
            signals.retain(|signal| *signal != signal::WRONG_CASE);
        }
        signals
    }

    fn of_path(&self, claim: &Claim) -> Vec<Signal> {
        let is_link = claim.form == Form::Link;
        let is_rooted = self.is_rooted(claim);
        let has_folder = claim.trimmed().contains('/');
        let is_file_or_folder = self.is_file_or_folder(claim);
        // A path that starts in an unknown folder may be another project's, so the page alone cannot make it an error.
        let can_be_asserted = is_rooted
            || is_file_or_folder && is_written_by_hand(claim) && !claim.trimmed().contains('/');
        let is_pointed_at = is_file_or_folder && points_at(&claim.before);
        let is_specimen = claim.form == Form::Node && Role::of(&claim.name) == Role::Fixture;
        let series = self.series(claim);
        let is_among_resolving = series.mostly_resolves() && !self.has_unread_label(claim);
        let is_anchored = is_link || can_be_asserted && (is_pointed_at || is_among_resolving);
        let other_case = in_other_case(self.repo, claim).filter(|real| Role::of(real).is_own());
        let has_other_case = other_case.is_some();
        // A note or a setting far away may share a bare name by chance.
        let is_the_same_file = other_case.is_some_and(|real| {
            let is_in_its_place = claim.candidates().any(|place| place.len() == real.len());
            has_folder || role::is_code(real) || is_in_its_place
        });
        let is_surely_a_path =
            is_anchored || has_folder && (is_file_or_folder || claim.form == Form::Code);
        let is_enumerated =
            !has_folder && is_written_by_hand(claim) && self.is_enumerated_with_own(claim);
        let has_neighbours = series.own > 0 || is_enumerated;
        let is_set_apart = claim.form != Form::Bare && is_file_or_folder;
        seen([
            (signal::WRONG_CASE, is_the_same_file && is_surely_a_path),
            (
                signal::NAMED_BY_CODE,
                !is_link && self.may_be_made_by_code(claim, is_rooted),
            ),
            (signal::PLACEHOLDER, self.is_placeholder(claim)),
            (
                signal::KIND_OF_FILE,
                is_kind_of_file(claim) || is_for_an_empty_folder(self.repo, claim),
            ),
            (signal::SIDE_BY_SIDE, joins_neighbours(self.repo, claim)),
            (signal::PERSONAL, is_personal(claim)),
            (signal::SIBLING, !is_link && self.is_sibling_checkout(claim)),
            (
                signal::OWN_NAME,
                !is_link && self.starts_with_own_name(claim),
            ),
            (signal::ROUTE, is_route(claim)),
            (signal::LINK, is_link),
            (
                signal::AMONG_RESOLVING,
                can_be_asserted && is_among_resolving,
            ),
            (signal::POINTED_AT, can_be_asserted && is_pointed_at),
            (
                signal::ROOTED,
                is_rooted && !is_specimen && !role::is_binary(&claim.name),
            ),
            (signal::BESIDE_RESOLVING, is_set_apart && has_neighbours),
            (signal::SIMILAR_NAME, has_other_case && is_set_apart),
        ])
    }

    fn of_symbol(&self, claim: &Claim, name: &str) -> Vec<Signal> {
        let symbol = Symbol::of(self.repo, claim);
        let has_own_owner = name == symbol.member && symbol.has_own_owner(self.wanted);
        let is_owner_itself = symbol.owner == Some(name);
        let is_compound = symbols::is_compound(name) && !name.starts_with('_');
        let is_near = symbols::shorter_names(name).any(|shorter| self.wanted.defines(shorter));
        let has_neighbours =
            self.series(claim).mostly_resolves() || self.block(claim).mostly_resolves();

        // A page on a library's interface names much that this source never needed.
        let is_ours = !self.page(claim).is_mostly_borrowed();
        let is_readable = self.pages[claim.page].doc.readable;
        seen([
            (
                signal::UNREAD_WORDS,
                !is_readable && !self.series(claim).mostly_resolves(),
            ),
            (signal::EXAMPLE, wording::shows_a_spelling(&claim.before)),
            (signal::PLACEHOLDER, is_placeholder(name)),
            (
                signal::OTHER_OWNER,
                symbol.owner.is_some() && !has_own_owner && !(is_owner_itself && is_near),
            ),
            (
                signal::PUT_TOGETHER,
                symbol.may_be_put_together(self.wanted),
            ),
            (signal::OWN_OWNER, has_own_owner),
            (
                signal::CALL,
                is_compound && is_ours && symbol.is_call && self.has_code,
            ),
            (
                signal::BESIDE_RESOLVING,
                is_compound && is_ours && has_neighbours,
            ),
            (
                signal::OWN_FAMILY,
                is_compound && self.repo.names_many_files_like(name),
            ),
            (signal::NEAR_NAME, is_near),
            (signal::KIND_OF_FILE, self.repo.has_stems_ending_in(name)),
            (
                signal::UNWANTED,
                wording::is_in_a_negated_clause(&claim.before),
            ),
            (
                signal::IN_COMMENTS,
                !symbol.is_in_package && self.wanted.mentions(name),
            ),
        ])
    }

    fn series(&self, claim: &Claim) -> Tally {
        let tally = claim
            .series
            .and_then(|series| self.by_series.get(&(claim.page, series)));
        tally.copied().unwrap_or_default()
    }

    fn block(&self, claim: &Claim) -> Tally {
        self.by_block
            .get(&(claim.page, claim.block, claim.named))
            .copied()
            .unwrap_or_default()
    }

    fn page(&self, claim: &Claim) -> Tally {
        let tally = self.by_page.get(&(claim.page, claim.named));
        tally.copied().unwrap_or_default()
    }

    /// The label of an entry may say "bad" or "example" in a language that is not read.
    fn has_unread_label(&self, claim: &Claim) -> bool {
        let cell = claim.before.rsplit(" | ").next().unwrap_or("");
        !self.pages[claim.page].doc.readable && cell.contains(char::is_alphabetic)
    }

    /// "Playwright's `Page`", where nothing here has the owner's name.
    fn has_another_owner(&self, claim: &Claim) -> bool {
        let is_ours = |owner: &str| {
            self.own_name().eq_ignore_ascii_case(owner)
                || self.repo.has_stem(owner)
                || self.repo.has_stem(&owner.to_lowercase())
        };
        wording::named_owner(&claim.before).is_some_and(|owner| !is_ours(owner))
    }

    /// Earlier in its sentence, a link that reads `owner/name` leads to that repository.
    fn follows_another_repository(&self, claim: &Claim) -> bool {
        let blocks = &self.pages[claim.page].doc.markdown.blocks;
        let Some(block) = blocks.get(claim.block).filter(|_| claim.form != Form::Link) else {
            return false;
        };
        let is_another = |link: &Link| {
            let text = block.text[link.range.clone()].trim_matches('`');
            let address = link.target.trim_end_matches('/');
            text.matches('/').count() == 1
                && address.contains("://")
                && path::ends_with(address, text)
                && !path::name(text).eq_ignore_ascii_case(self.own_name())
                && claim.before.contains(text)
        };
        block.links.iter().take(MAX_LINKS).any(is_another)
    }

    /// `shop-docs/`, in a repository named `shop` none of whose own folders is named so.
    fn is_sibling_checkout(&self, claim: &Claim) -> bool {
        let prefix = format!("{}-", self.own_name());
        let is_named_after_it = |path: &str| path.starts_with(&prefix) && path.contains('/');
        is_named_after_it(&claim.name) && !self.repo.all_paths().any(is_named_after_it)
    }

    /// `shop/README.md`, as seen from the folder above the repository `shop`.
    fn starts_with_own_name(&self, claim: &Claim) -> bool {
        let parts = claim.trimmed().split_once('/');
        parts.is_some_and(|(first, rest)| {
            first.eq_ignore_ascii_case(self.own_name())
                && !self.repo.is_folder(first)
                && self.repo.exists(rest)
        })
    }

    fn own_name(&self) -> &str {
        let folder = self.repo.root.file_name();
        folder.and_then(|name| name.to_str()).unwrap_or("")
    }

    /// Most names of its paragraph resolve.
    fn is_enumerated_with_own(&self, claim: &Claim) -> bool {
        claim.form == Form::Code && self.block(claim).mostly_resolves()
    }

    /// It ends in a slash, or in an extension that this repository has.
    fn is_file_or_folder(&self, claim: &Claim) -> bool {
        let is_suffix = path::name(claim.trimmed()).starts_with(['_', '.', '*'])
            && !claim.trimmed().contains('/');
        claim.is_folder() || !is_suffix && self.repo.has_extension(path::extension(&claim.name))
    }

    /// It starts in a folder that is here, and is a file or folder rather than a branch, a package or a route.
    fn is_rooted(&self, claim: &Claim) -> bool {
        let spellings = glob::expand_braces(claim.trimmed());
        let (repo, tail) = (self.repo, spellings.first().map_or("", String::as_str));
        let Some((first, rest)) = tail.split_once('/') else {
            return false;
        };
        let starts_here = claim
            .bases
            .iter()
            .filter_map(|base| path::join(base, first))
            .any(|folder| repo.is_folder(&folder));
        let has_parent = parents(repo, tail).next().is_some();
        match claim.form {
            Form::Argument => starts_here && has_parent && role::is_test_name(tail),
            _ if self.is_file_or_folder(claim) => starts_here || has_parent,
            _ if role::is_code(tail) => has_parent,
            Form::Code => has_parent && rest.contains('/') && path::extension(tail).is_empty(),
            _ => false,
        }
    }

    /// Programs write data, settings and notes. Source in a folder of the repository is written by people.
    fn may_be_made_by_code(&self, claim: &Claim, is_rooted: bool) -> bool {
        let is_source = is_rooted && role::is_code(&claim.name);
        !is_source && self.wanted.mentions(claim.as_code_spells_it())
    }

    /// Only what follows the deepest folder that exists can be a stand-in.
    fn is_placeholder(&self, claim: &Claim) -> bool {
        let tail = claim.trimmed();
        let known = path::ancestors(path::parent(tail))
            .find(|folder| folder.is_empty() || has_tail(self.repo, folder));
        is_placeholder(&tail[known.map_or(0, str::len)..])
    }

    fn doubt(&self, claim: &Claim) -> Option<Signal> {
        if claim.form == Form::Argument && ANY_ONE.is_in(&claim.before) {
            return Some(signal::EXAMPLE);
        }
        let doubts = [
            doubt_before(&claim.before),
            doubt_after(&claim.after),
            wording::doubt_of_label(&claim.before),
            self.doubt_of_lead(claim),
            wording::doubt_of_remark(&claim.folder_remark),
            (claim.form == Form::Node)
                .then(|| wording::doubt_of_remark(&claim.after))
                .flatten(),
            (self.has_another_owner(claim) || self.follows_another_repository(claim))
                .then_some(signal::SAID_ELSEWHERE),
            is_in_a_record(self.pages[claim.page].doc, claim).then_some(signal::IN_A_RECORD),
        ];
        // The first of those that the decision table weighs most.
        doubts.into_iter().flatten().min_by_key(|doubt| doubt.kind)
    }

    /// "For example:" governs each entry of the list, and all of the code, that it introduces.
    fn doubt_of_lead(&self, claim: &Claim) -> Option<Signal> {
        let markdown = &self.pages[claim.page].doc.markdown;
        let block = markdown.blocks.get(claim.block)?;
        if let Some((series, Kind::Row { header: false })) = claim.series.zip(Some(&block.kind)) {
            let mut headers = markdown.blocks[block.parent?].text.split(" | ");
            return wording::doubt_of_header(headers.nth(series.branch)?);
        }
        let leads = markdown.introductions(claim.block);
        let as_label = |lead: &&'a Block| {
            Some(tail(&lead.text, 200)).filter(|text| text.trim_end().ends_with([':', '：']))
        };
        let is_introduced = claim.series.is_some() || block.is_code();
        let nearest = leads.first().and_then(as_label).filter(|_| is_introduced);
        // All that stands in a list of examples is one, however deep.
        let of_the_list = || {
            let doubt = wording::doubt_of_label(leads.last().and_then(as_label)?);
            doubt.filter(|doubt| *doubt == signal::EXAMPLE)
        };
        nearest
            .and_then(|lead| doubt_before(lead).or_else(|| wording::doubt_of_label(lead)))
            .or_else(of_the_list)
    }
}

fn seen<const N: usize>(candidates: [(Signal, bool); N]) -> Vec<Signal> {
    candidates
        .into_iter()
        .filter(|&(_, is_seen)| is_seen)
        .map(|(signal, _)| signal)
        .collect()
}

/// Settings and data are often made on each machine, or kept outside the repository.
fn is_written_by_hand(claim: &Claim) -> bool {
    claim.is_folder() || role::is_code(&claim.name) || role::is_prose(&claim.name)
}

pub fn is_kind_of_file(claim: &Claim) -> bool {
    let is_bare = matches!(claim.form, Form::Code | Form::Bare) && !claim.name.contains('/');
    is_bare && claim.has_conventional_name()
}

fn is_personal(claim: &Claim) -> bool {
    path::name(&claim.name)
        .split('.')
        .skip(1)
        .any(|part| part == "local")
        || path::stem(&claim.name) == "local"
}

/// People write a leading slash for the root of the repository too, but then before source or a page.
fn is_route(claim: &Claim) -> bool {
    claim.name.starts_with('/') && (claim.is_folder() || !is_written_by_hand(claim))
}
