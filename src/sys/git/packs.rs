//! Git's objects, from its packs and its loose files.
//!
//! Most of a pack's objects are changes to another. `gix_odb` forgets the links of such a chain, and so
//! takes several times as long over the thousands of trees that a walk reads. This keeps them.

use std::cmp::{Ordering, Reverse};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use clru::{CLruCache, CLruCacheConfig, WeightScale};
use foldhash::fast::RandomState;
use gix_pack::Bundle;
use gix_pack::data::Entry;
use gix_pack::data::entry::Header;
use gix_zlib::Inflate;

use super::delta;

pub type Id = gix_hash::ObjectId;
pub type Bytes = Arc<Vec<u8>>;

/// A walk needs only the trees of the last few commits, and memory costs time when it is first used.
const CACHE_BYTES: NonZeroUsize = NonZeroUsize::new(768 << 10).unwrap();
const MAX_CACHE_BYTES: usize = 32 << 20;
/// Git makes no longer chain, and a damaged one may be a circle.
const MAX_CHAIN: usize = 4096;
/// Nothing that is read here is built on an object so large, unless the pack is damaged.
const MAX_BASE_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// A partial clone never fetched it, or it is damaged.
    Missing,
    TooLarge,
}

/// A pack, and an offset in it.
type Place = (usize, u64);

type Cache = CLruCache<Place, Bytes, RandomState, BySize>;

struct BySize;

impl WeightScale<Place, Bytes> for BySize {
    fn weight(&self, _: &Place, bytes: &Bytes) -> usize {
        bytes.len()
    }
}

fn cache_of(bytes: NonZeroUsize) -> Cache {
    let settings = CLruCacheConfig::new(bytes).with_hasher(RandomState::default());
    CLruCache::with_config(settings.with_scale(BySize))
}

pub(super) struct Objects {
    /// The largest first.
    packs: Vec<Bundle>,
    loose: Vec<gix_odb::loose::Store>,
    /// It was cloned with a filter, so an object that is not here may be elsewhere.
    pub is_partial: bool,
    unpacked: Mutex<Cache>,
}

impl Objects {
    /// Those in `folder`, and in the folders that it borrows from.
    pub fn open(folder: &Path, hash: gix_hash::Kind) -> Objects {
        let mut folders =
            gix_odb::alternate::resolve(folder.to_owned(), folder).unwrap_or_default();
        folders.insert(0, folder.to_owned());
        let indexes = folders.iter().flat_map(|folder| pack_files(folder, "idx"));
        let mut packs = Vec::from_iter(indexes.flat_map(|index| Bundle::at(index, hash)));
        packs.sort_by_key(|pack| Reverse(pack.index.num_objects()));
        let loose = |folder| gix_odb::loose::Store::at(folder, hash);
        Objects {
            packs,
            loose: folders.into_iter().map(loose).collect(),
            is_partial: pack_files(folder, "promisor").next().is_some(),
            unpacked: Mutex::new(cache_of(CACHE_BYTES)),
        }
    }

    /// The object's content, unless it is larger than `most` bytes.
    pub fn read(&self, id: Id, most: usize, inflate: &mut Inflate) -> Result<Bytes, Unread> {
        let bytes = match self.place_of(id) {
            Some(place) => self.unpack(place, most, inflate)?,
            None => self.read_loose(id, most)?,
        };
        (bytes.len() <= most)
            .then_some(bytes)
            .ok_or(Unread::TooLarge)
    }

    /// At least the first `length` bytes of an object that is read only once.
    pub fn read_start(&self, id: Id, length: usize, inflate: &mut Inflate) -> Option<Vec<u8>> {
        let (pack, offset) = self.place_of(id)?;
        let entry = self.packs[pack].pack.entry(offset).ok()?;
        let length = length.min(entry.decompressed_size.try_into().ok()?);
        entry
            .header
            .is_base()
            .then(|| self.inflated(pack, &entry, length, inflate))?
    }

    fn place_of(&self, id: Id) -> Option<Place> {
        self.packs
            .iter()
            .enumerate()
            .find_map(|(number, pack)| Some((number, offset_in(pack, id)?)))
    }

    fn read_loose(&self, id: Id, most: usize) -> Result<Bytes, Unread> {
        let sized = |store| {
            Some((
                store,
                gix_odb::loose::Store::try_header(store, &id).ok()??.0,
            ))
        };
        let (store, size) = self.loose.iter().find_map(sized).ok_or(Unread::Missing)?;
        if size > most as u64 {
            return Err(Unread::TooLarge);
        }
        let mut bytes = Vec::new();
        let found = store.try_find(&id, &mut bytes).ok().flatten();
        found.ok_or(Unread::Missing)?;
        Ok(Arc::new(bytes))
    }

    fn unpack(
        &self,
        mut place: Place,
        most: usize,
        inflate: &mut Inflate,
    ) -> Result<Bytes, Unread> {
        let mut changes: Vec<(Place, Vec<u8>)> = Vec::new();
        let mut bytes = loop {
            if let Some(bytes) = self.recalled(place) {
                break bytes;
            }
            let most = if changes.is_empty() {
                most
            } else {
                MAX_BASE_BYTES
            };
            let (content, base) = self.entry(place, most, inflate)?;
            let Some(base) = base else {
                break self.remembered(place, content);
            };
            if changes.len() == MAX_CHAIN {
                return Err(Unread::Missing);
            }
            changes.push((std::mem::replace(&mut place, base), content));
        };
        self.make_room(changes.len() * bytes.len());
        for (place, change) in changes.into_iter().rev() {
            let changed = delta::apply(&bytes, &change).ok_or(Unread::Missing)?;
            bytes = self.remembered(place, changed);
        }
        Ok(bytes)
    }

    /// What stands at one place, and where its base is if it is a change.
    fn entry(
        &self,
        (pack, offset): Place,
        most: usize,
        inflate: &mut Inflate,
    ) -> Result<(Vec<u8>, Option<Place>), Unread> {
        let entry = self.packs[pack]
            .pack
            .entry(offset)
            .or(Err(Unread::Missing))?;
        let base = match entry.header {
            Header::OfsDelta { base_distance } => {
                Some(offset.checked_sub(base_distance).map(|base| (pack, base)))
            }
            // On disk, a pack holds all of its own bases.
            Header::RefDelta { base_id } => {
                Some(offset_in(&self.packs[pack], base_id).map(|base| (pack, base)))
            }
            _ => None,
        };
        let base = base.map(|base| base.ok_or(Unread::Missing)).transpose()?;
        let limit = if base.is_some() { MAX_BASE_BYTES } else { most };
        if entry.decompressed_size > limit as u64 {
            return Err(Unread::TooLarge);
        }
        let content = self.inflated(pack, &entry, entry.decompressed_size as usize, inflate);
        let content = content.ok_or(Unread::Missing)?;
        if base.is_some() && delta::size_of_result(&content).ok_or(Unread::Missing)? > most {
            return Err(Unread::TooLarge);
        }
        Ok((content, base))
    }

    fn inflated(
        &self,
        pack: usize,
        entry: &Entry,
        length: usize,
        inflate: &mut Inflate,
    ) -> Option<Vec<u8>> {
        let pack = &self.packs[pack].pack;
        let packed = pack.entry_slice(entry.data_offset..pack.data_len() as u64)?;
        let mut bytes = vec![0; length];
        inflate.reset();
        let (.., written) = inflate.prefix(packed, &mut bytes).ok()?;
        (written == length).then_some(bytes)
    }

    /// A chain far longer than the cache would be unpacked again for every few of its links.
    fn make_room(&self, chain_bytes: usize) {
        let wanted = NonZeroUsize::new(chain_bytes.min(MAX_CACHE_BYTES).next_power_of_two());
        if let Some(wanted) = wanted.filter(|&wanted| wanted.get() > 2 * CACHE_BYTES.get())
            && let Ok(mut unpacked) = self.unpacked.lock()
            && wanted.get() > unpacked.capacity()
        {
            // `resize` leaves a weighted cache in disorder.
            *unpacked = cache_of(wanted);
        }
    }

    fn recalled(&self, place: Place) -> Option<Bytes> {
        self.unpacked.lock().ok()?.get(&place).cloned()
    }

    fn remembered(&self, place: Place, bytes: Vec<u8>) -> Bytes {
        let bytes = Arc::new(bytes);
        if let Ok(mut unpacked) = self.unpacked.lock() {
            // One that is larger than the cache is simply not kept.
            let _ = unpacked.put_with_weight(place, Arc::clone(&bytes));
        }
        bytes
    }
}

/// Ids are spread evenly, so the first bytes of one tell nearly where it stands in the index.
fn offset_in(Bundle { index, .. }: &Bundle, id: Id) -> Option<u64> {
    const GUESSES: usize = 6;
    let share = |id: &gix_hash::oid| {
        id.as_bytes()
            .first_chunk()
            .map_or(0, |&start| u32::from_be_bytes(start))
    };
    let (mut low, mut high) = (0, index.num_objects());
    let (wanted, count) = (i64::from(share(&id)), i64::from(high));
    let mut guess = (wanted * count) >> 32;
    for attempt in 0.. {
        let last = high.checked_sub(1).filter(|&last| low <= last)?;
        let at = match attempt < GUESSES {
            true => guess.clamp(low.into(), last.into()) as u32,
            false => low.midpoint(last),
        };
        let found = index.oid_at_index(at);
        let distance = wanted - i64::from(share(found));
        match distance
            .cmp(&0)
            .then_with(|| id.as_bytes().cmp(found.as_bytes()))
        {
            Ordering::Equal => return Some(index.pack_offset_at_index(at)),
            Ordering::Less => high = at,
            Ordering::Greater => low = at + 1,
        }
        guess = i64::from(at) + ((distance * count) >> 32);
    }
    None
}

fn pack_files(folder: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let entries = folder
        .join("pack")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(move |path| path.extension().is_some_and(|own| own == extension))
}
