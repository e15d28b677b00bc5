//! The rules that look at one place and the transitions beside it.

use netloom_net::PlaceId;
use rustc_hash::FxHashMap;

use super::draft::{Draft, IN, OUT};
use super::{Rule, Step};

pub fn apply_at(draft: &mut Draft, place: usize) -> Option<Step> {
    draft.work += 1 + draft.users[place].iter().map(Vec::len).sum::<usize>() as u64;
    remove_spare_transition(draft, place).or_else(|| fuse(draft, place))
}

fn remove_spare_transition(draft: &mut Draft, place: usize) -> Option<Step> {
    let ([takers, givers], all) = (&draft.users[place], &draft.transitions);
    let (mut seen, mut spare) = (FxHashMap::default(), Vec::new());
    // Each transition is looked at from its first input only, which spares a wide join a look from every one.
    let own = takers
        .iter()
        .map(|&id| (id, &draft.transitions[id]))
        .filter(|(_, stretch)| !stretch.pinned && stretch.arcs[IN][0].0 == place);
    for (id, stretch) in own {
        let covers = |side: usize| {
            move |&other: &usize| {
                let other = &all[other];
                other.arcs[IN] != other.arcs[OUT]
                    && stretch.arcs[IN].iter().all(|&(place, weight)| other.weight(side, place) >= weight)
            }
        };
        if takers.len() > 1 && seen.insert(&stretch.arcs, id).is_some() {
            spare.push((Rule::TwinTransition, id));
        } else if stretch.arcs[IN] == stretch.arcs[OUT]
            && (takers.iter().any(covers(IN)) || givers.iter().any(covers(OUT)))
        {
            spare.push((Rule::IdleTransition, id));
        }
    }
    let rule = spare.first()?.0;
    spare.retain(|entry| entry.0 == rule);
    let transitions = spare.iter().map(|entry| draft.transitions[entry.1].representative).collect();
    spare.iter().for_each(|entry| draft.remove(entry.1));
    Some(Step { rule, place: None, transitions })
}

/// Removes a place by joining each transition before it to each one after it.
fn fuse(draft: &mut Draft, place: usize) -> Option<Step> {
    let [takers, givers] = &draft.users[place];
    let stretch = |id: &usize| &draft.transitions[*id];
    let passes_one = |users: &[usize], side: usize| {
        !users.is_empty()
            && users.iter().map(stretch).all(|user| {
                !user.pinned && user.weight(side, place) == 1 && user.weight(1 - side, place) == 0
            })
    };
    if draft.marking.0[place] > 0
        || draft.kept == Some(place)
        || !passes_one(takers, IN)
        || !passes_one(givers, OUT)
    {
        return None;
    }
    let arcs = |users: &[usize]| users.iter().map(|id| stretch(id).size()).sum::<usize>();
    let (before, after) = (arcs(givers), arcs(takers));
    let grows =
        (before - givers.len()) * takers.len() + (after - takers.len()) * givers.len() > before + after;
    // Fusing through a loop can double a sequence's length, so that is bounded too.
    let longest = |users: &[usize]| users.iter().map(|id| stretch(id).length).max().unwrap_or(0);
    if grows || longest(givers) + longest(takers) > 2 * draft.original_size() {
        return None;
    }
    let has_no_rival = |giver: usize| {
        let [inputs, outputs] = &stretch(&giver).arcs;
        outputs.len() == 1 && !inputs.is_empty() && inputs.iter().all(|arc| draft.users[arc.0][IN].len() == 1)
    };
    // The transitions that stay take over the far side of those that go.
    let (rule, staying, going, side) = match givers[..] {
        _ if takers.iter().all(|id| stretch(id).arcs[IN].len() == 1) => {
            (Rule::FuseForward, givers.clone(), takers.clone(), OUT)
        }
        [giver] if has_no_rival(giver) => (Rule::FuseBackward, takers.clone(), givers.clone(), IN),
        _ => return None,
    };
    let transitions = givers.iter().chain(takers).map(|id| stretch(id).representative).collect();
    for &stays in &staying {
        for (rank, &goes) in going.iter().enumerate() {
            let heir =
                if rank + 1 == going.len() { stays } else { draft.add(draft.transitions[stays].clone()) };
            absorb(draft, heir, goes, side);
        }
    }
    going.into_iter().for_each(|goes| draft.remove(goes));
    draft.remove_place(place);
    Some(Step { rule, place: Some(PlaceId(place as u32)), transitions })
}

fn absorb(draft: &mut Draft, heir: usize, goes: usize, side: usize) {
    for arc in draft.transitions[goes].arcs[side].clone() {
        draft.add_arc(heir, side, arc);
    }
    let [first, second] =
        if side == OUT { [heir, goes] } else { [goes, heir] }.map(|id| draft.transitions[id].rope);
    draft.transitions[heir].rope = draft.ropes.tie(first, second);
    draft.transitions[heir].length += draft.transitions[goes].length;
}
