//! Owning, choosing and upgrading characters.

use super::{Character, OwnedCharacter, Progress, Refusal, Rules};

impl Progress {
    /// Gives the rules' first character to a player who has none to play, and says whether it did.
    ///
    /// Storing that gift is what lets the rules be reordered later without taking it back.
    pub fn welcome(&mut self, rules: &Rules) -> bool {
        let (character, _) = self.active(rules);
        if self.characters.contains_key(&character.id) {
            return false;
        }
        self.characters.insert(character.id.clone(), OwnedCharacter::default());
        self.selected.get_or_insert_with(|| character.id.clone());
        true
    }

    /// The character to play: the selected one or, while the rules leave that out, the first owned.
    pub fn active<'a>(&self, rules: &'a Rules) -> (&'a Character, OwnedCharacter) {
        let mut owned =
            rules.characters.iter().filter(|character| self.characters.contains_key(&character.id));
        let selected =
            owned.clone().find(|character| Some(&character.id) == self.selected.as_ref());
        let character = selected.or_else(|| owned.next()).unwrap_or(&rules.characters[0]);
        (character, self.characters.get(&character.id).copied().unwrap_or_default())
    }

    pub fn buy_character(&mut self, rules: &Rules, id: &str) -> Result<(), Refusal> {
        let character = find(rules, id)?;
        if self.characters.contains_key(&character.id) {
            return Err(Refusal::CharacterOwned);
        }
        self.spend(character.price)?;
        self.characters.insert(character.id.clone(), OwnedCharacter::default());
        Ok(())
    }

    pub fn upgrade_character(&mut self, rules: &Rules, id: &str) -> Result<(), Refusal> {
        let (character, owned) = self.owned_between_runs(rules, id)?;
        self.spend(rules.upgrade_price(owned.level))?;
        let level = owned.level.saturating_add(1);
        self.characters.insert(character.id.clone(), OwnedCharacter { level, ..owned });
        Ok(())
    }

    pub fn select_character(&mut self, rules: &Rules, id: &str) -> Result<(), Refusal> {
        let (character, _) = self.owned_between_runs(rules, id)?;
        self.selected = Some(character.id.clone());
        Ok(())
    }

    fn owned_between_runs<'a>(
        &self,
        rules: &'a Rules,
        id: &str,
    ) -> Result<(&'a Character, OwnedCharacter), Refusal> {
        let character = find(rules, id)?;
        let owned = self.characters.get(&character.id).ok_or(Refusal::CharacterNotOwned)?;
        if self.run.is_some() {
            return Err(Refusal::RunOpen);
        }
        Ok((character, *owned))
    }
}

fn find<'a>(rules: &'a Rules, id: &str) -> Result<&'a Character, Refusal> {
    rules
        .characters
        .iter()
        .find(|character| character.id.as_str() == id)
        .ok_or(Refusal::UnknownCharacter)
}
