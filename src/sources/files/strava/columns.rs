//! Strava's headers are translated and reworded, and several come twice, so the columns are found by place.
//! Only where they have been moved about are they found by name, in the languages whose files have been seen.

use crate::model::text::pattern;
use crate::sources::numbers;
use crate::sources::sheet::Line;

/// The header is looked for in this many lines.
const TITLE_LINES: usize = 20;
/// Of the elapsed time's first column, and of its second, with which the plain figures begin.
const ELAPSED: usize = 5;
const ELAPSED_AGAIN: std::ops::RangeInclusive<usize> = 11..=22;
const OF_2018: [&str; 7] = ["id", "date", "name", "type", "description", "elapsed_time", "distance"];

#[derive(Debug, Clone, Copy)]
pub struct Columns {
    pub id: usize,
    pub date: usize,
    pub name: usize,
    pub kind: usize,
    pub elapsed: usize,
    pub distance: usize,
    pub file: usize,
    pub moving: Option<usize>,
    pub ascent: Option<usize>,
    pub cadence: Option<usize>,
    pub max_hr: Option<usize>,
    pub shown_max_hr: Option<usize>,
    pub mean_hr: Option<usize>,
}

pub enum Layout {
    /// With the header's place among the lines.
    Whole(usize, Columns),
    /// It is Strava's, and has lost the columns that can be trusted.
    Cut,
}

/// Less any markup, and the number that a program gives to a name's second use.
fn plain(name: &str) -> String {
    pattern!(r"<[^>]*>|[ ._(]*[0-9]+\)?$").replace_all(name, "").trim().to_lowercase().replace('_', " ")
}

pub fn find(lines: &[Line]) -> Option<Layout> {
    let opening = &lines[..lines.len().min(TITLE_LINES)];
    for (place, line) in opening.iter().enumerate() {
        let names: Vec<String> = line.cells.iter().map(|name| plain(name)).collect();
        // A script may have put its row numbers first, or a sheet its empty columns.
        let by_place = (0..3).find_map(|first| Columns::by_place(&names, first));
        let by_name = Columns::by_name(&names, &lines[place + 1..]);
        let in_place =
            by_place.filter(|placed| by_name.is_none_or(|named| named.places() == placed.places()));
        if let Some(columns) = in_place.or(by_name) {
            return Some(Layout::Whole(place, columns));
        }
    }
    let is_stravas =
        |cell: &str| plain(cell) == "activity id" || pattern!(r"^activities/[0-9]+\.").is_match(cell);
    opening.iter().any(|line| line.filled().any(is_stravas)).then_some(Layout::Cut)
}

impl Columns {
    fn places(&self) -> [Option<usize>; 6] {
        [Some(self.id), Some(self.date), Some(self.kind), Some(self.file), self.moving, self.mean_hr]
    }

    /// Of two columns with one name, the plain one has the larger figures: metres, and no gaps.
    fn by_name(names: &[String], rows: &[Line]) -> Option<Columns> {
        let called = |wanted: &'static str| {
            (0..names.len()).filter(move |place| wanted.split('|').any(|name| name == names[*place]))
        };
        let total = |place: &usize| -> u64 {
            rows.iter()
                .filter_map(|row| numbers::read(row.cell(*place), false).ok()?)
                .map(|figure| figure as u64)
                .sum()
        };
        let fullest = |wanted| called(wanted).max_by_key(total);
        let (distance, max_hr) =
            ("distance|afstand|distancia", "max heart rate|max. hartslag|ritmo cardíaco máx.");
        called(distance).nth(1)?;
        Some(Columns {
            id: called("activity id|activiteits-id|id. de actividad").next()?,
            date: called("activity date|datum van activiteit|fecha de la actividad").next()?,
            name: called("activity name|naam activiteit|nombre de la actividad").next()?,
            kind: called("activity type|activiteitstype|tipo de actividad").next()?,
            file: called("filename|bestandsnaam|nombre de archivo").next()?,
            elapsed: fullest("elapsed time|verstreken tijd|tiempo transcurrido")?,
            distance: fullest(distance)?,
            moving: Some(called("moving time|beweegtijd|tiempo en movimiento").next()?),
            ascent: called("elevation gain|hoogteverschil|desnivel positivo").next(),
            // The Dutch headers of the mean and the maximum are exchanged.
            cadence: called("average cadence|cadencia promedio").next(),
            max_hr: called(max_hr).next_back(),
            shown_max_hr: called(max_hr).next(),
            mean_hr: Some(called("average heart rate|gemiddelde hartslag|ritmo cardíaco promedio").next()?),
        })
    }

    fn by_place(names: &[String], first: usize) -> Option<Columns> {
        let own = names.get(first..)?;
        let opening = Columns {
            id: first,
            date: first + 1,
            name: first + 2,
            kind: first + 3,
            elapsed: first + ELAPSED,
            distance: first + 6,
            file: first + 9,
            moving: None,
            ascent: None,
            cadence: None,
            max_hr: None,
            shown_max_hr: None,
            mean_hr: None,
        };
        if own.iter().take(OF_2018.len()).cloned().eq(OF_2018.map(plain)) {
            return Some(opening);
        }
        let is_a_header = own.iter().take(7).all(|name| name.contains(char::is_alphabetic))
            && own.get(ELAPSED) != own.get(ELAPSED + 1);
        let elapsed = own.get(ELAPSED).filter(|_| is_a_header)?;
        let again = ELAPSED_AGAIN.into_iter().find(|place| own.get(*place) == Some(elapsed))?;
        // The distance comes twice too, and a column that was lost or added would part it from the time.
        if own.get(again + 2) != own.get(ELAPSED + 1) {
            return None;
        }
        let after = |places: usize| first + again + places;
        Some(Columns {
            distance: after(2),
            file: after(0) - 3,
            moving: Some(after(1)),
            ascent: Some(after(5)),
            cadence: Some(after(14)),
            max_hr: Some(after(15)),
            shown_max_hr: (again >= 14).then_some(first + 7),
            mean_hr: Some(after(16)),
            ..opening
        })
    }
}
