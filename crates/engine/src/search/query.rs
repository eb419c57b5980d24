//! Questions about the names in an index.

use std::cmp::Reverse;
use std::collections::HashMap;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use hexcavate_core::SortOnKey;

use hexcavate_document::{Kind, Place, Sort};

use super::{Index, Match, Matches, Record};

const MOST_MATCHES: usize = 100;
const MOST_USERS: usize = 5000;
/// A word that is in the name beats any that is strewn along the path.
const IN_NAME: i64 = 1000;
const MODEL: Sort = Sort::Path(Kind::Model);

impl Index {
    /// Each word must match the name or its description, or else the path. No `sorts` means all.
    #[inline(never)]
    pub fn query(&self, text: &str, sorts: &[Sort]) -> Matches {
        let matcher = SkimMatcherV2::default().ignore_case();
        let words: Vec<_> = text.split_whitespace().map(|word| word.replace('\\', "/")).collect();
        let score = |record: &Record| {
            let (name, path) = (self.name_of(record), &self.paths[record.file].path);
            let (mut total, mut is_named) = (0, record.name.text.is_empty() || words.is_empty());
            for word in &words {
                // Almost any few letters are strewn somewhere along a sentence.
                let is_there = record.name.sort != Sort::Message
                    || name.to_lowercase().contains(&word.to_lowercase());
                let in_name = is_there.then(|| matcher.fuzzy_match(name, word)).flatten();
                let about = &record.name.about;
                let is_about = !about.is_empty() && about.contains(&word.to_lowercase());
                is_named |= in_name.is_some() || is_about;
                let stem = name.split('.').next().unwrap_or(name);
                let is_whole = [name, stem].iter().any(|it| it.eq_ignore_ascii_case(word));
                let bonus = IN_NAME * (1 + i64::from(is_whole));
                total += in_name
                    .map(|it| it + bonus)
                    .or(is_about.then_some(IN_NAME))
                    .or_else(|| matcher.fuzzy_match(path, word))?;
            }
            let is_model = matches!(record.name.sort, MODEL | Sort::Unit);
            let ties = (!is_model, name.len(), !record.name.text.is_empty(), path.len());
            // Otherwise a file's name would bring up every one of its parts.
            is_named.then_some((Reverse(total), ties))
        };
        let wanted =
            self.records.iter().filter(|it| sorts.is_empty() || sorts.contains(&it.name.sort));
        let mut scored: Vec<_> = wanted.filter_map(|it| Some((score(it)?, it))).collect();
        scored.sort_on_key(|&(score, _)| score);
        let found = scored.iter().take(MOST_MATCHES).map(|(_, record)| self.match_of(record));
        Matches { total: scored.len(), found: found.collect() }
    }

    /// The models that name a texture, each with the units that it stands for.
    #[inline(never)]
    pub fn users_of(&self, texture: &str) -> Matches {
        let mut units: HashMap<&str, Vec<&str>> = HashMap::new();
        for (unit, model) in
            self.records.iter().filter_map(|it| Some((it, it.name.model.as_ref()?)))
        {
            let names = units.entry(&model.0).or_default();
            // A unit may have copies in several archives.
            if !names.contains(&&*unit.name.text) {
                names.push(&unit.name.text);
            }
        }
        let is_use = |it: &&Record| {
            it.name.sort == Sort::Texture && it.name.text.eq_ignore_ascii_case(texture)
        };
        let mut uses: Vec<_> = self.records.iter().filter(is_use).collect();
        uses.dedup_by_key(|record| record.file);
        uses.sort_on_key(|record| self.paths[record.file].path.to_lowercase());
        let found = uses.iter().take(MOST_USERS).map(|record| {
            let model = &self.paths[record.file];
            let name = match units.get(model.entry.full_path().as_str()) {
                Some(names) => names.join(", "),
                None => model.entry.name().to_owned(),
            };
            Match { name, sort: MODEL, ..self.match_of(record) }
        });
        Matches { total: uses.len(), found: found.collect() }
    }

    fn name_of<'a>(&'a self, record: &'a Record) -> &'a str {
        let text = &record.name.text;
        if text.is_empty() { self.paths[record.file].entry.name() } else { text }
    }

    fn match_of(&self, record: &Record) -> Match {
        let path = &self.paths[record.file].path;
        let place = match (&record.name.model, record.name.span) {
            (Some(model), _) => model.1.clone(),
            (None, Some(span)) => Place::of_bytes(path, span),
            (None, None) => Place::of_file(path),
        };
        Match { name: self.name_of(record).to_owned(), sort: record.name.sort, place }
    }
}
