//! Which rewrites a run offers, and the families of styles that those join.

use anyhow::{Context, Result, ensure};
use restyle_core::detect::StyleId;
use restyle_core::rewrite::Route;

use crate::corpus::{Pile, fold, two_styles};

/// The routes that `asked` names as `FROM:TO`, or else all, between the piles that have examples.
pub fn routes(piles: &[Pile], asked: &[String]) -> Result<Vec<Route>> {
    let given: Vec<StyleId> = (0..piles.len())
        .filter(|&style| !piles[style].examples.is_empty())
        .collect();
    let style = |name: &str| {
        let found = given
            .iter()
            .copied()
            .find(|&style| fold(&piles[style].style) == fold(name));
        found
            .with_context(|| format!("a direction names the style {name:?}, which has no examples"))
    };
    let ends = |text: &String| {
        let [from, to] =
            two_styles(text).with_context(|| format!("the direction {text:?} is not FROM:TO"))?;
        let ends = (style(from)?, style(to)?);
        ensure!(ends.0 != ends.1, "the direction {text:?} leads nowhere");
        Ok(ends)
    };
    let asked: Vec<_> = asked.iter().map(ends).collect::<Result<_>>()?;
    let mut routes = Route::all(piles.len());
    routes.retain(|&Route { from, to, .. }| match asked.is_empty() {
        true => given.contains(&from) && given.contains(&to),
        false => asked.contains(&(from, to)),
    });
    for &style in &given {
        ensure!(
            routes
                .iter()
                .any(|route| route.from == style || route.to == style),
            "no direction has the style {:?}; add one, or leave its examples out",
            piles[style].style
        );
    }
    Ok(routes)
}

/// The groups of styles that routes join, each in order, with its routes numbered by that order.
pub fn families(routes: &[Route]) -> Vec<(Vec<StyleId>, Vec<Route>)> {
    let mut groups: Vec<Vec<StyleId>> = Vec::new();
    for route in routes {
        let joined = groups.extract_if(.., |group| {
            group.contains(&route.from) || group.contains(&route.to)
        });
        let mut group: Vec<_> = joined.flatten().chain([route.from, route.to]).collect();
        group.sort_unstable();
        group.dedup();
        groups.push(group);
    }
    groups.sort();
    let with_routes = |styles: Vec<StyleId>| {
        let place = |style| styles.binary_search(&style).ok();
        let own = |route: &Route| {
            Some(Route {
                from: place(route.from)?,
                to: place(route.to)?,
                ..*route
            })
        };
        let routes = routes.iter().filter_map(own).collect();
        (styles, routes)
    };
    groups.into_iter().map(with_routes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn families_of(asked: &str) -> Result<Vec<Vec<StyleId>>> {
        let pile = |style: &str| Pile {
            style: style.into(),
            examples: vec!["text".into()],
        };
        let asked: Vec<String> = asked.split_whitespace().map(String::from).collect();
        let routes = routes(&["a", "b", "c", "d"].map(pile), &asked)?;
        Ok(families(&routes)
            .into_iter()
            .map(|(styles, _)| styles)
            .collect())
    }

    #[test]
    fn styles_that_no_direction_joins_are_families_apart() {
        assert_eq!(families_of("").unwrap(), [[0, 1, 2, 3]]);
        assert_eq!(families_of("d:B a:c c:a").unwrap(), [[0, 2], [1, 3]]);
        assert_eq!(families_of("a:b c:d d:a").unwrap(), [[0, 1, 2, 3]]);
    }

    #[test]
    fn a_direction_must_join_two_piles_and_every_pile_needs_one() {
        for (asked, cause) in [
            ("a:e", "\"e\""),
            ("a", "FROM:TO"),
            ("a:a", "nowhere"),
            ("a:b b:c", "\"d\""),
        ] {
            let message = families_of(asked).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
