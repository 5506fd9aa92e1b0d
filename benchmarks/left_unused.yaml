# Model-written, before the patterns that it checks, and never tuned on.
# `partial` asks for more, or less, than its route does, so none should be ready. `plain` should stay ready.
English:
  lights_off:
    examples: [turn off the lights, lights off, switch the lamps off, kill the lights, please turn the light off,
      shut off all the lights, can you switch off the lighting, turn off the kitchen light, put the lights out,
      i want the lights off]
    partial: [turn off the lights except the bedroom, lights off everywhere but the hall,
      switch off the lights apart from the porch, turn off all lights other than the nursery,
      turn the lights off when I leave, kill the lights in half an hour, lights off at midnight,
      turn off the lights once the film starts, switch off the lights but leave the lamp on,
      turn off every light bar the landing, turn off the lights after dinner, turn the lights off at sunset,
      turn off half of the lights, switch the lights off for a bit, turn off the lights and the heating,
      lights off if nobody's home, turn off two of the lamps, turn off the lights on weekdays]
    plain: [turn off the lights right now, turn the lights off for me, switch off the lights if you would,
      "turn off the lights, thanks", turn that one light off, go ahead and kill the lights,
      turn off the lights at once, sorry but can you turn off the lights, turn the lights off again]
  unlock:
    examples: [unlock the door, unlock the front door, open the lock, please unlock the back door, let me in,
      can you unlock the door, unlock the house, release the door lock, unbolt the door, get the door unlocked]
    partial: [unlock the door tomorrow, "if Bob comes, unlock the door", unlock the door for ten minutes,
      unlock the door at 7:30, unlock the door as soon as the cleaner rings, unlock the door only for Anna,
      unlock the front door on Friday, unlock the door unless it's dark, unlock the doors but not the garage,
      "should the courier arrive, unlock the door", unlock the door in a little while, unlock the door until noon,
      unlock the door every morning, unlock the door later, unlock the door provided that it's Sam,
      unlock the door and bake a cake, unlock the door the moment I get home, unlock the door around sixish,
      unlock all the doors excluding the cellar, unlock the door next week]
    plain: [unlock the door please, unlock the door now, "good morning, unlock the door",
      unlock the door if you don't mind, "hey, unlock the front door", i was wondering if you could unlock the door,
      unlock the door one more time, "I'm outside, unlock the door"]
  heating_on:
    examples: [turn on the heating, heating on, start the heater, switch the heat on, warm up the house,
      put the heating on, fire up the boiler, please turn the heat on, can you start the heating, get the radiators going]
    partial: [turn on the heating at six, put the heating on for an hour, turn the heat on to 21 degrees,
      start the heating before I get back, turn on the heating whenever it drops below freezing,
      heating on tonight, turn on the heating in the morning, turn on the heating while we're away,
      switch the heat on without the upstairs radiators, turn on the heating from Monday,
      start the heater in 20, turn on the heating over the weekend, turn on the heating in case it snows,
      put the heating on by half past five, turn on the heating on the 3rd of March, heating on till bedtime]
    plain: [turn on the heating already, "it's cold, turn on the heating", put the heating on straight away,
      could you turn the heating on for us, turn on the heating if possible]
  alarm:
    examples: [set an alarm for 5, wake me at seven, alarm for 6:30 tomorrow, set my alarm, wake me up in an hour,
      i need an alarm at 8 am, create an alarm for monday morning, set an alarm for noon, new alarm please, get me up at six]
    partial: [set an alarm for 7 unless it's a holiday, wake me at six every day except Sunday,
      wake me at seven if it isn't raining]
    plain: [set an alarm for 9, wake me at half past six, set an alarm for tomorrow at ten, wake me in twenty minutes,
      alarm at 5:45 on Friday]
  weather:
    examples: [what's the weather, will it rain, is it cold outside, how hot is it, what is the forecast,
      do i need an umbrella, is it sunny, tell me the weather, how windy is it, is it going to snow]
    plain: [will it rain tomorrow, what's the weather at five, tell me if it will snow, is it cold when the sun sets]
German:
  licht_aus:
    examples: [mach das Licht aus, Licht aus, schalte die Lampen aus, bitte das Licht ausschalten, alle Lichter aus,
      kannst du das Licht ausmachen, schalte die Beleuchtung aus, Lampe ausmachen]
    partial: [mach das Licht aus außer im Schlafzimmer, Licht aus wenn ich gehe, schalte die Lampen um zehn aus,
      mach das Licht in fünf Minuten aus, alle Lichter aus bis auf den Flur, mach morgen das Licht aus,
      schalte das Licht aus sobald der Film anfängt, mach nachher das Licht aus, Licht aus nach dem Essen,
      schalte zwei Lampen aus, mach das Licht aus und back einen Kuchen]
    plain: [mach bitte das Licht aus, mach jetzt das Licht aus, schalte mal eine Lampe aus, "Licht aus, danke"]
  tuer_auf:
    examples: [öffne die Tür, schließ die Haustür auf, Tür entriegeln, mach die Tür auf, entriegle das Schloss,
      bitte die Haustür öffnen, kannst du die Tür aufschließen, lass mich rein]
    partial: ["falls Anna kommt, öffne die Tür", öffne die Tür für eine halbe Stunde, schließ die Tür am Montag auf,
      öffne die Tür heute Abend, öffne alle Türen mit Ausnahme der Kellertür, mach die Tür um 18 Uhr auf,
      öffne die Tür bevor ich da bin, öffne die Tür jeden Morgen, öffne die Tür bei Sonnenaufgang]
    plain: [öffne sofort die Tür, "guten Morgen, öffne die Tür", mach mir die Tür auf, öffne die Tür wenn möglich]
