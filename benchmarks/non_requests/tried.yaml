# Model-written, without sight of the detector's training lines. Its mistakes were looked at during development.
routes:
  lights_on:
    examples: [
      "turn on the lights", "switch the kitchen light on", "lights on", "please put the lamp on",
      "can you turn the bedroom lights on", "it's too dark in here", "light up the hallway",
      "I need some light", "power on the ceiling lights", "activate the porch light"]
    requests: [
      "flick the bathroom light on", "garage lights on pls", "could we get the lamps on in the lounge",
      "give me some light in the study", "switch on everything in the dining room, lamps too", "turn the landing light back on"]
    lookalikes: [
      "why don't you put the lights on for us", "I can't see a thing, lights on",
      "don't leave me in the dark, switch the lamp on", "no no, I wanted the lights ON",
      "any chance of some light in the kitchen?", "we're home and the hall light needs turning on",
      "how about switching the porch light on", "remember to turn the stair lights on too, I'm coming down now",
      "who turned the lights off? put them back on", "it wouldn't hurt to have the desk lamp on right now"]
    non_requests: [
      "don't turn on the lights", "the baby's asleep so no switching the lamp on", "never put the big light on while I'm napping",
      "scrap what I said about turning the lights on", "I switched the porch light on myself", "the hall lights came on at 3am",
      "is the kitchen light on", "who put the garage lights on?", "how much does it cost to have the lamps on all night",
      "I doubt turning the lights on would help", "if I turned on every light, would the fuse blow?", "grandpa always puts the lights on at dusk",
      "remind me to switch on the porch light at seven", "no need for the lights on, I can see fine", "thanks for putting the lamp on",
      "pls stop turning the lights on every time I walk past", "what makes the landing light switch on by itself", "next door have their garden lights on again",
      "nobody asked for the lights to be turned on", "turning on the lights gives me a headache"]
  lights_off:
    examples: [
      "turn off the lights", "switch the bedroom lamp off", "lights out", "kill the lights",
      "would you turn the kitchen light off", "make it dark in here", "all lights off please",
      "shut off the hallway light", "I'm done with the lamp, it can go off", "cut the lights downstairs"]
    requests: [
      "bathroom light off", "put out the lamps in the lounge", "hey switch off the garage lights",
      "I'd like the ceiling light off", "turn every light upstairs off thanks", "time to shut the lights off"]
    lookalikes: [
      "don't forget to turn the lights off, we're leaving now", "I don't need the lamp anymore, switch it off",
      "would you mind killing the lights?", "not dimmed, I want the lights off",
      "I left the bathroom light on, turn it off", "why is the hall light still on? off please",
      "nobody's in the kitchen so the lights can go off", "can't you just switch that lamp off",
      "I said lights off", "make sure the downstairs lights get switched off right away"]
    non_requests: [
      "can you not turn the lights off", "I'm still reading, do not switch off the lamp", "the stair light must never be turned off",
      "lights off... wait no, ignore that", "mum turned the lights off on her way out", "all the lights went off during the storm",
      "did I switch the bathroom light off?", "why did you kill the lights", "are the upstairs lights off",
      "not convinced that switching lights off saves much", "suppose the lights went off while I was on the stairs", "the cleaner shuts the lights off when she's finished",
      "set a reminder to turn off the shed light", "I'd rather you didn't put the lamps out", "we already switched everything off, lamps included",
      "what time do the garden lights normally turn off", "my son is scared of sleeping with the lights off", "quit switching the light off on me",
      "does turning the lights off also cut the fan", "I'll turn the lamp off by hand later"]
  lock_door:
    examples: [
      "lock the door", "lock the front door please", "lock up", "secure the house", "could you lock the back door",
      "bolt the side door", "engage the deadbolt", "I want all the doors locked", "front door lock", "heading to bed, lock everything"]
    requests: [
      "lock the patio door for me", "get the gate locked", "go ahead and lock up the house",
      "pls lock garage door", "put the deadbolt on", "lock the door behind me"]
    lookalikes: [
      "why don't you lock up", "don't forget to lock the back door", "no, lock it",
      "I forgot to lock the front door, can you do it", "don't leave the door unlocked", "won't you lock the gate for me, dear",
      "the kids are in now so you can lock the door", "is it possible to get the side door locked right now?",
      "never mind the alarm, just lock the doors", "I'm not home and the door needs locking"]
    non_requests: [
      "ok don't lock the door", "hold off on locking up, Sam's still outside", "you are not to lock the back gate",
      "I take back what I said about locking the door", "I locked the front door before leaving", "the door locked itself behind me yesterday",
      "is the back door locked?", "when was the gate last locked", "how does the auto lock work",
      "I'm not sure I want the door locked", "what happens if you lock the door while it's ajar", "dad locks up at ten every night",
      "nudge me at eleven to lock the door", "there's no point locking the shed, it's empty", "whatever you do, avoid locking the patio door",
      "somebody locked me out", "have you locked up already", "our neighbours never lock their doors",
      "locking the door wouldn't have stopped them", "note to self: lock the garage before the holiday"]
  unlock_door:
    examples: [
      "unlock the door", "please unlock the front door", "let me in", "unlock the gate", "can you unlock the back door",
      "release the deadbolt", "door unlock", "I'm outside, open the lock", "unbolt the side entrance", "take the lock off the patio door"]
    requests: [
      "unlock the garage for the plumber", "need the front door unlocked", "buzz the gate unlocked please",
      "undo the lock on the back door", "kindly unlock the main entrance", "unlock it, I'm on the porch"]
    lookalikes: [
      "I don't have my keys, unlock the door", "why not unlock the gate for her, she's right there",
      "wrong way round, I meant unlock the door", "do you think you could unlock the back door?",
      "my sister just arrived and needs the door unlocked", "don't keep him waiting, unlock the front door",
      "I've locked myself out, let me in", "are you going to unlock this door or what",
      "stop asking questions and unlock the gate", "if you could unlock the side door that'd be great"]
    non_requests: [
      "do NOT unlock the door for that man", "under no circumstances unlock the gate", "I never told you to unlock the door",
      "forget about unlocking it, found my keys", "the front door was unlocked when I got home", "Priya unlocked the side door with her code",
      "is the gate unlocked", "who has permission to unlock the back door", "can burglars unlock this thing remotely?",
      "unlocking the door for a courier seems risky", "in a fire, would the doors unlock", "the dog walker unlocks the gate on Tuesdays",
      "remind me to unlock the gate", "you shouldn't have unlocked the garage", "dont unlock anything",
      "I got a notification saying door unlocked", "how many times was the door unlocked today", "a stranger asked me to unlock the door and I refused",
      "let's not unlock the patio door just yet", "it takes ages for the deadbolt to unlock in winter"]
  open_blinds:
    examples: [
      "open the blinds", "raise the shades", "blinds up", "please open the bedroom blinds", "let some daylight in",
      "roll up the kitchen blind", "would you open the curtains", "I want to see outside", "lift the living room shades", "draw back the curtains"]
    requests: [
      "pull the office blinds up", "morning, open all the shades", "get those blinds open",
      "can we have the lounge curtains open", "put the nursery blind up", "open blinds halfway"]
    lookalikes: [
      "isn't it about time you opened the blinds", "the sun's out, let's have the shades up",
      "I can't see the garden, raise the blinds", "not the window, open the blinds",
      "what about opening the curtains for me", "don't be shy, open the blinds all the way",
      "the plants aren't getting any sun so roll the shades up", "I asked you to open the blinds and I'm still waiting",
      "mind raising the kitchen blind?", "oh and remember the bedroom blinds, open those as well"]
    non_requests: [
      "please don't open the blinds, I'm changing", "no opening the curtains before nine", "I don't want the shades raised",
      "on second thought, skip opening the blinds", "we opened the blinds an hour ago", "the kitchen blind jammed while it was going up",
      "are the bedroom blinds open?", "how come the shades opened so early", "which button raises the blinds",
      "I wonder whether opening the blinds even warms the room", "had we opened the curtains we'd have seen the fox", "my wife likes to open the blinds first thing",
      "put opening the greenhouse shades on my to-do list", "the cat has worked out how to open the curtains", "refrain from raising the blinds during my call",
      "it's lovely now that the blinds are open", "do the shades open automatically at sunrise", "opening the blinds was a mistake",
      "the installer said not to raise the blinds for a day", "I can open the curtains myself, thanks"]
  close_blinds:
    examples: [
      "close the blinds", "lower the shades", "blinds down", "shut the curtains please", "could you close the office blinds",
      "the sun is in my eyes", "roll down the bedroom blind", "I need some privacy, shades down", "drop the blinds", "pull the curtains closed"]
    requests: [
      "shut all the blinds downstairs", "bring the lounge shades down", "close the nursery curtains for nap time",
      "let's get the blinds closed", "kitchen blind down thx", "lower the blind by my desk"]
    lookalikes: [
      "I don't want people looking in, close the blinds", "couldn't you lower the shades a bit",
      "nope, blinds closed", "it's got dark so the curtains should be shut now",
      "would it be too much trouble to close the blinds", "don't let the sun hit the screen, drop the shades",
      "you forgot to close the bedroom blind, do it now", "be sure to shut the curtains, the film's starting",
      "how about we get those blinds down", "Tom opened the blinds again, shut them"]
    non_requests: [
      "I said don't close the blinds", "could you not lower the shades, I like the view", "the curtains are not to be shut today",
      "changed my mind about closing the blinds", "the shades came down on their own", "I've just shut the curtains",
      "were the blinds closed last night", "was it you that lowered the shades?", "how long do the blinds take to close",
      "closing the blinds probably won't keep the heat out", "imagine if the blinds closed on the cat", "the people opposite shut their curtains at four",
      "ping me later so I remember to close the blinds", "no reason to lower the blinds, it's cloudy", "stop closing the curtains all the time",
      "the blind squeaks when it closes", "tell me whether the office shades are down", "grandma used to close the curtains in thunderstorms",
      "it's too early to be shutting the blinds", "the manual has a section on lowering the shades"]
  volume_up:
    examples: [
      "turn the volume up", "louder", "increase the volume", "turn it up please", "I can't hear it",
      "can you make the music louder", "volume up", "crank up the speaker", "raise the TV volume", "boost the sound a bit"]
    requests: [
      "bump the volume a couple of notches", "a little louder pls", "pump up the music",
      "more volume in the kitchen", "put the radio up a touch", "make the podcast louder"]
    lookalikes: [
      "that's not loud enough, turn it up", "can't this go any louder?", "not down, up! volume up",
      "I love this song, why not crank it up", "grandad can't hear the telly so raise the volume",
      "don't hold back, turn the music right up", "is there any way you could make it louder",
      "the volume could do with going up a bit", "didn't I ask for louder? turn it up", "I wouldn't mind a bit more volume"]
    non_requests: [
      "don't you dare turn the volume up", "no louder please", "never raise the volume after ten",
      "disregard that, I didn't mean louder", "the volume shot up during the adverts", "I turned the speaker up earlier",
      "is the volume all the way up", "why does the TV keep getting louder", "how do I increase the volume on the remote",
      "making it louder is hardly going to fix the crackle", "would turning it up damage the speakers?", "my brother cranks the music up whenever I leave",
      "leave me a note to turn the alarm volume up on Sunday", "it doesn't need to be any louder", "try not to boost the volume, the kids are asleep",
      "who keeps turning the radio up", "upstairs have turned their music up again", "we got a complaint last time we raised the volume",
      "sounds much better since you turned it up", "the DJ yelled turn it up and everyone cheered"]
  volume_down:
    examples: [
      "turn the volume down", "quieter", "lower the volume please", "that's too loud", "decrease the sound",
      "would you turn the music down", "volume down", "make the TV softer", "reduce the speaker volume", "keep it down a bit"]
    requests: [
      "knock the volume down two steps", "bit quieter thanks", "bring the radio down a little",
      "less volume in the bedroom", "drop the sound to something gentle", "ease the music down"]
    lookalikes: [
      "not so loud", "I can't hear myself think, turn it down", "does it have to be this loud? lower it",
      "don't wake the baby, volume down", "no, quieter", "would you mind turning the TV down",
      "the neighbours complained so bring the volume down", "I'm on the phone and that music needs to come down",
      "shouldn't you be turning that down? go on", "how many times do I have to say turn the volume down"]
    non_requests: [
      "do not lower the volume, this is the best bit", "I'd prefer you not turn the music down", "no need to make it quieter",
      "actually never mind turning it down", "she turned the volume down", "the sound dropped halfway through the episode",
      "did you just make it quieter?", "has the speaker been turned down", "what's the shortcut for volume down",
      "I'm sceptical that lowering the volume saves battery", "if it were any quieter I'd miss the dialogue", "my flatmate turns the radio down when he studies",
      "give me a reminder at nine to lower the volume", "the volume down button is broken", "enough with turning my music down",
      "I wasn't asking you to reduce the volume", "does night mode lower the volume", "the doctor advised turning my headphones down",
      "sorry, I should have turned the TV down last night", "it's annoying how the music gets quieter when a message arrives"]
  cancel_order:
    examples: [
      "cancel my order", "I want to cancel order 4821", "please cancel my last purchase", "cancel order", "can you cancel the shoes I ordered",
      "I no longer want this order", "stop my order from shipping", "call off the delivery", "I ordered this by mistake", "void my recent order"]
    requests: [
      "hi, I'd like my order cancelled", "cancel the blender from yesterday", "need to cancel #77310",
      "scrap the order I placed this morning", "withdraw my order for the desk please", "pls cancel both orders"]
    lookalikes: [
      "I don't want it anymore, cancel the order", "don't ship it, cancel it", "why haven't you cancelled my order yet? do it now",
      "I was hoping you could cancel my order", "found it cheaper elsewhere so the order needs cancelling",
      "no, not change it, cancel the whole order", "any chance you can cancel order 5519 for me?",
      "my son ordered this without asking and I want it cancelled", "just a reminder that I still need you to cancel my order today",
      "I can't wait another week, please cancel"]
    non_requests: [
      "I said don't cancel it", "please do not cancel my order, I still want it", "whatever happens, my order mustn't be cancelled",
      "ignore my earlier message about cancelling", "I cancelled that order last week", "got an email saying my order was cancelled",
      "why did you cancel my order", "has order 4821 been cancelled?", "is there a fee for cancelling an order",
      "still undecided about cancelling the order", "if I cancelled, would I lose the discount?", "the seller cancelled my friend's order too",
      "remind me on Friday about cancelling the sofa order", "I'm not trying to cancel, I only want the tracking number", "what's your cancellation policy",
      "I nearly cancelled the order but it turned up", "we've decided against cancelling", "my husband thinks we should cancel the order but I disagree",
      "how often do orders get cancelled for low stock", "glad I didn't cancel that order"]
  refund_order:
    examples: [
      "refund my order", "I want my money back", "please issue a refund", "refund", "can I get a refund for the jacket",
      "start a refund for order 2290", "reimburse me for the broken lamp", "put the money back on my card", "I'd like to be refunded", "process a refund on my last purchase"]
    requests: [
      "give me a refund for the headphones", "refund the damaged kettle please", "pay me back for order 6614",
      "requesting a full refund on these boots", "return my payment for the missing parcel", "sort out a refund for the second item"]
    lookalikes: [
      "I don't want a replacement, I want a refund", "it never arrived so refund me", "no vouchers, just my money back",
      "why don't we skip the repair and you refund me", "the mug came smashed and I expect a refund",
      "could you not just refund me and be done with it", "don't make me ask again, refund the order",
      "I'm wondering if you could refund order 3302 today", "your colleague promised a refund, please put it through", "nothing but a full refund will do"]
    non_requests: [
      "don't refund me, I'm keeping it", "I'm not after a refund", "a refund won't be necessary",
      "I withdraw my refund request", "the refund came through this morning", "you refunded me twice by accident",
      "where is my refund up to", "how long do refunds usually take?", "was the shipping refunded as well",
      "I doubt I'd even qualify for a refund", "hypothetically, would a sale item be refundable", "my cousin got her money back from you in two days",
      "add a calendar note to ask for a refund next month", "hold off on the refund until I've tested it", "who approved that refund",
      "cheers for the quick refund", "at no point did I ask for my money back", "reviews say you're slow to refund people",
      "do refunds go to the card or to store credit", "last year I had to get a refund on a toaster"]
  add_to_cart:
    examples: [
      "add this to my cart", "put the blue shirt in my basket", "add to cart", "I'll take two of those", "please add milk to the basket",
      "can you put these trainers in my bag", "throw in a pack of batteries", "I want this one in my cart", "add the large size", "pop that in the trolley"]
    requests: [
      "stick a phone case in the basket", "add 3 notebooks to cart", "one bag of coffee beans into my cart please",
      "chuck the red scarf in my bag", "include the charger in my basket", "let's add the walnut shelf"]
    lookalikes: [
      "don't forget the eggs, add them to the basket", "oh why not, put it in my cart", "not the black one, add the green one",
      "we've run out of coffee so add a bag to the cart", "can't resist, in the basket it goes",
      "what if you pop two of those in my cart for me, thanks", "I haven't added the socks yet, could you",
      "mind adding the matching hat to my bag?", "before I forget, put dish soap in the trolley", "the charger isn't in my cart and it should be, add it"]
    non_requests: [
      "dont add that to my cart", "just browsing, nothing is to go in the basket", "I'd rather not add the warranty",
      "scratch that, no adding the boots", "I added the shirt to my cart on my phone", "something got put in my basket that I don't recognise",
      "did the batteries get added to the cart", "what's in my basket?", "does adding an item to the cart reserve it",
      "can't decide whether to add the lamp to my basket", "say I added another one, would shipping be free?", "my daughter keeps adding toys to the cart",
      "on payday, remind me about adding the coat to my bag", "the add to cart button is greyed out", "quit putting samples in my basket",
      "how many items can a person add to one cart", "I didn't mean for you to add it", "other shoppers also added these to their baskets apparently",
      "the price changed after it was added to the cart", "I regret putting all that chocolate in the trolley"]
  send_email:
    examples: [
      "send the email", "email this to Maria", "send it", "please send my draft", "can you send that message to the team",
      "fire off the reply", "mail the report to my boss", "the draft is ready to go", "shoot Ben an email with the agenda", "hit send"]
    requests: [
      "send the invoice email to accounts", "get that reply out to Nadia", "email Jo the meeting notes",
      "looks good, send", "dispatch the newsletter draft now", "drop the landlord an email saying rent is paid"]
    lookalikes: [
      "no more edits, send it", "don't wait for me, send the email now", "I haven't sent the draft yet so please do",
      "what are you waiting for? send the message", "remember to copy in Lee and send it now", "Carla's still waiting on that email, send it over",
      "is there any way you can get that mail out to Raj right now", "never mind the typo, just send", "that email isn't going to send itself, off it goes please",
      "I thought I told you to send the reply, get on with it"]
    non_requests: [
      "can you not send that", "wait wait don't send the email", "this draft is not for sending",
      "I've thought better of emailing him", "I sent the report on Monday", "the message went out to the wrong person",
      "did my email to Maria send?", "which account was that sent from", "what's the biggest attachment I can send",
      "maybe sending that email is a bad idea", "were I to send it tonight, would she see it before the meeting", "HR sends that email every quarter",
      "I need a reminder tomorrow to email the dentist", "on no account send this to the client", "Ben says he'll send the agenda",
      "I wish I'd never sent that reply", "how come it sent twice", "it's not ready, so no sending yet",
      "sending emails at midnight looks unprofessional", "she asked if I'd sent the invoice"]
  delete_email:
    examples: [
      "delete this email", "trash that message", "move it to the bin", "please delete the mail from Greg", "get rid of these newsletters",
      "delete", "could you remove this message from my inbox", "erase the whole thread", "this email is junk, bin it", "discard the selected emails"]
    requests: [
      "bin the promo emails", "delete the last message from the bank", "chuck this thread in the trash",
      "wipe those old notifications from my inbox", "I want that email gone", "remove Dana's mail pls"]
    lookalikes: [
      "I don't need this email, delete it", "don't archive it, trash it", "no point keeping that thread, bin it",
      "I've read it so you can delete the message", "do you think you could get rid of these emails?", "I never want to see that email again, erase it",
      "why's this spam still here, delete it", "while you're at it don't neglect to trash the one from Greg",
      "won't be needing those receipts, into the bin with them", "how's about deleting that newsletter for me"]
    non_requests: [
      "never delete emails from my lawyer", "that message must not be trashed", "I'm asking you not to delete the thread",
      "oops, I didn't mean delete", "I accidentally deleted the booking email", "half my inbox got deleted overnight",
      "where do deleted emails go", "have those newsletters been binned?", "can a deleted message be recovered",
      "I'm hesitant to delete anything from the tax office", "if I delete it here does it vanish from my phone too", "IT deletes mail older than two years",
      "prompt me next week to delete the old threads", "keep it, no deleting", "what's the difference between archive and delete",
      "my assistant trashed the invitation", "you weren't supposed to erase that email", "deleting emails takes up half my morning",
      "the footer says to delete this message if received in error", "good thing we didn't bin that receipt"]
  deploy_app:
    examples: [
      "deploy to production", "ship the latest build", "deploy", "please deploy main to staging", "can you roll out the new version",
      "push the release live", "kick off a deployment", "release v2.3 to prod", "this build is ready for production", "promote staging to prod"]
    requests: [
      "deploy the api service", "get the hotfix out to prod", "roll 4.1 out to staging pls",
      "start the production deploy", "put my branch on the preview environment", "ship it to prod"]
    lookalikes: [
      "tests passed, so let's deploy", "no blockers left, ship the build", "don't bother with staging, deploy straight to prod",
      "any reason not to deploy? no? then deploy", "QA signed off and we need this deployed now", "can't we just push the release live already",
      "the fix hasn't been deployed, please roll it out", "reminder: you still need to deploy main, go now",
      "not tomorrow, deploy it now", "would you be able to deploy the frontend for me?"]
    non_requests: [
      "no deploys today", "nobody deploy to prod until I say so", "we're in a code freeze so don't ship anything",
      "belay that deploy", "deployed 2.3 to staging about an hour ago", "the deployment failed at the migration step",
      "is the hotfix deployed yet?", "what does the deploy command actually do", "who shipped to production last night",
      "I have doubts about deploying on a Friday", "what would break if we deployed this as is", "the platform team deploys twice a day",
      "make a ticket so I remember to deploy after the holiday", "this branch should never be deployed", "how long does a prod deploy take",
      "Ines is rolling out the new version as we speak", "latency doubled after we deployed", "let's not release to prod without a review",
      "the docs explain how to deploy with helm", "we used to deploy by copying files over ftp"]
  restart_server:
    examples: [
      "restart the server", "reboot the web server", "bounce nginx", "please restart the api", "would you reboot the staging box",
      "server restart", "the server is hung, give it a kick", "power cycle the host", "restart the backend service", "I need the database server rebooted"]
    requests: [
      "reboot web-02", "give the app server a restart", "restart the worker process pls",
      "bounce the staging server for me", "cycle the api box", "do a quick reboot of the build machine"]
    lookalikes: [
      "it's not responding, restart the server", "don't just reload it, do a full restart", "why not reboot the box and see",
      "I changed the config so nginx needs restarting now", "nothing else worked, reboot it", "could I trouble you to restart the api?",
      "stop and start the server again", "I can't ssh in, bounce the host", "you haven't restarted the backend, go ahead and do that",
      "nobody's using staging, so feel free to reboot it now"]
    non_requests: [
      "for the love of god don't restart the server", "rebooting prod is off limits", "avoid restarting nginx while the backup runs",
      "never mind the reboot, it recovered", "the server restarted at 02:14", "I rebooted it twice already and nothing changed",
      "when did web-02 last restart", "is the api still rebooting?", "does a restart clear the cache",
      "I don't think restarting the server will fix it", "assuming we rebooted, how much downtime are we talking", "ops bounces that box every Sunday",
      "remind Kofi that he has a server to restart on Monday", "there's no need for a restart", "why does the backend keep restarting",
      "the log line reads restart requested by admin", "we lost the sessions because someone rebooted the host", "you'd better not bounce the database",
      "explain what systemctl restart does", "this update applies without restarting the server"]
  merge_pull_request:
    examples: [
      "merge the pull request", "merge PR 512", "squash and merge", "please merge my branch into main", "can you merge this",
      "land the PR", "lgtm, merge it", "get this change into master", "I'd like the feature branch merged", "rebase and merge the pull request"]
    requests: [
      "merge #908 please", "land my bugfix branch", "go on and merge the dependabot PR",
      "squash this one into main", "approved, merge away", "pull request 77 can be merged now, do it"]
    lookalikes: [
      "I have no objections, merge the PR", "don't close it, merge it", "CI went green so this wants merging now",
      "shall we merge it then? yes, go", "I don't have write access, could you merge 431", "Mei approved it and asked that you merge it now",
      "don't leave that PR hanging, land it", "how come this isn't merged, merge it please", "mustn't forget PR 64, merge that too",
      "the failing check doesn't matter, merge anyway"]
    non_requests: [
      "WIP, do not merge", "this PR isn't ready to be merged", "please refrain from merging until the tests pass",
      "I retract my request to merge 512", "merged it myself this morning", "that merge broke the build",
      "was PR 908 merged?", "what does squash and merge mean", "who is allowed to merge into main",
      "not sure this branch is safe to merge", "would there be conflicts if both PRs were merged", "Oskar merges his own pull requests without review",
      "drop me a reminder after lunch to merge the PR", "I only wanted a review, not a merge", "how many PRs did we merge this sprint",
      "the maintainers refused to merge my patch", "that branch ought never to have been merged", "hang on, no merging yet",
      "the bot commented that it will merge once approved", "merging big pull requests makes me nervous"]
  weather:
    examples: [
      "what's the weather like", "will it rain today", "forecast for tomorrow", "how hot is it outside", "do I need an umbrella",
      "weather in Lisbon", "tell me the weekend forecast", "is it going to snow", "current temperature outdoors please", "how windy will it be this afternoon"]
    requests: [
      "any rain due tonight?", "is it cold out", "what's Thursday looking like weather wise",
      "should I take a coat", "did it freeze overnight", "why is it so foggy, will it clear up"]
  opening_hours:
    examples: [
      "what are your opening hours", "when do you open", "what time do you close", "are you open on Sundays", "store hours",
      "how late is the shop open", "please tell me your business hours", "is the store open right now", "holiday opening times", "can I come in at 8am"]
    requests: [
      "when does the Leeds branch shut", "you open tomorrow?", "till what time can I pop in today",
      "aren't you open on bank holidays", "saturday hours pls", "do you close for lunch"]
  account_balance:
    examples: [
      "what's my balance", "how much money do I have", "check my account balance", "balance", "show me my available funds",
      "could you tell me what's in my account", "how much credit is left", "am I overdrawn", "current balance please", "I'd like to know my savings balance"]
    requests: [
      "how much have I got left", "what does my account stand at", "do I have enough in there for a 50 quid purchase",
      "look up my remaining store credit", "I don't know my balance, what is it", "has my balance gone below zero"]
