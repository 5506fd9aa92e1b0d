# Model-written, without sight of the detector's training lines. Nothing is tuned on it.
routes:
  heating_on:
    examples: [
      "turn on the heating", "switch the heat on", "heating on", "fire up the boiler",
      "could you put the radiators on please", "warm the house up", "it's freezing in here",
      "start the central heating", "I'd like some heat", "get the furnace going"]
    requests: [
      "pop the heating on for an hour", "heat on pls", "let's have the radiators running",
      "bit chilly, stick the boiler on", "can we get some warmth in this place", "kick the furnace on"]
    lookalikes: [
      "why don't you put the heating on",
      "don't let me freeze, heat on",
      "isn't it about time you fired up the boiler?",
      "no no, I wanted the heating ON",
      "I can't feel my toes, get the radiators going",
      "any chance of a bit of heating?",
      "the thermostat says twelve degrees so switch the heat on",
      "never mind the bill, just warm the place up",
      "wouldn't say no to having the heating on right now",
      "you still haven't started the boiler, do it please"]
    non_requests: [
      "don't turn the heating on",
      "no need for the radiators, I've got a jumper",
      "is the heat on upstairs",
      "who switched the boiler on at four in the morning?",
      "my flatmate puts the heating on even in June",
      "scratch what I said about warming the house up",
      "remind me to put the heat on before the guests arrive",
      "if we ran the heating all day we'd be broke",
      "the furnace kicked on by itself last night",
      "how much does an hour of central heating cost",
      "I'm not convinced turning the heat on would help with the damp",
      "we are not firing up the boiler until November",
      "thanks for getting the radiators going earlier",
      "hold off on the heating, the windows are open",
      "every time the heat comes on there's a burning smell",
      "I already switched the heating on at the wall",
      "the plumber warned us against starting the boiler",
      "whatever you do, leave the furnace alone",
      "turning the heating on was a mistake",
      "just curious whether guests are able to switch the heat on"]
  heating_off:
    examples: [
      "turn off the heating", "heat off", "shut the boiler down", "please switch the radiators off",
      "kill the heat", "it's way too hot in this house", "stop heating the house",
      "would you cut the central heating", "that's enough heat for today", "power down the furnace"]
    requests: [
      "knock the heating off, we're going out", "radiators off thanks", "I'm roasting, shut off the heat",
      "give the boiler a rest now", "flick the furnace off for me", "time to switch the heating off"]
    lookalikes: [
      "don't keep the heating running, it's boiling",
      "we don't need the heat anymore, off with it",
      "how about shutting the boiler off",
      "nobody's home so cut the heating",
      "why is the furnace still going? switch it off",
      "I said heating off",
      "do you mind turning the radiators off?",
      "not lower, I want the heat completely off",
      "forgot to kill the heating when I left, can you?",
      "no more heating please, I'm melting"]
    non_requests: [
      "please do not switch the heating off while the baby's asleep",
      "did the boiler go off at ten like it should?",
      "our landlord shuts the heat off every April",
      "on second thought the radiators can stay as they are",
      "would the pipes freeze with the heating off",
      "add turn off boiler to my holiday checklist",
      "I never asked you to kill the heat",
      "woke up shivering because someone had cut the heating",
      "what time does the furnace normally shut off",
      "switching the heat off overnight saves nothing, apparently",
      "under no circumstances is the boiler to be shut down",
      "the heating's been off since Tuesday",
      "I doubt we could last a week with the radiators off",
      "quit turning my heating off",
      "the engineer is going to power down the furnace himself",
      "where's the switch that turns the boiler off?",
      "too cold out to be turning the heat off",
      "we used to switch the heating off at bedtime",
      "oops, heat off was a typo, ignore it",
      "I'd be furious if you shut the radiators off"]
  open_garage:
    examples: [
      "open the garage", "garage door up", "raise the garage door", "can you open the garage for me",
      "let me into the garage", "I'm pulling into the drive, get the garage", "roll up the garage door",
      "open garage please", "I need to get the car out of the garage", "lift the garage shutter"]
    requests: [
      "open up the garage, I'm outside", "put the garage door up", "garage open now",
      "get the garage open so I can grab my bike", "hey, pop the garage", "kindly raise the shutter on the garage"]
    lookalikes: [
      "I haven't got my clicker, open the garage",
      "won't you let me into the garage?",
      "don't leave me sitting in the driveway, garage up",
      "is it too much to ask for you to open the garage",
      "the courier's here and needs the garage opened",
      "wrong door, it's the garage I want open",
      "what are you waiting for, raise the garage door",
      "I was hoping you'd open the garage for me now",
      "in case you missed it: open the garage",
      "can't get in unless you lift the garage door, so go ahead"]
    non_requests: [
      "never open the garage when I'm away",
      "why did the garage door go up just now",
      "the kids opened the garage to get their scooters",
      "wait, not the garage, the cat's in there",
      "has anyone had the garage open today?",
      "nudge me at six to open the garage for the electrician",
      "suppose a burglar yelled open the garage, what then",
      "it squeals horribly whenever the garage door rises",
      "I'd rather you didn't raise the garage door",
      "came home to find the garage wide open",
      "how do I open the garage in a power cut",
      "forget opening the garage, I'll park on the street",
      "the neighbour's remote somehow opens our garage",
      "not sure that motor can even lift the garage door anymore",
      "the garage is not to be opened for deliveries",
      "I'll roll the garage door up myself",
      "opening the garage takes about fifteen seconds",
      "show me a log of garage openings",
      "you weren't supposed to open the garage",
      "had a dream the garage kept opening on its own"]
  close_garage:
    examples: [
      "close the garage", "shut the garage door", "garage down", "lower the garage door please",
      "could you close up the garage", "I'm done in the garage, shut it", "bring the garage shutter down",
      "I want the garage closed", "roll the garage door down", "we've driven off and the garage needs shutting"]
    requests: [
      "shut the garage behind me", "drop the garage door", "car's in, close the garage",
      "garage shut, cheers", "go ahead and lower the garage shutter", "seal up the garage for the night"]
    lookalikes: [
      "don't forget to shut the garage",
      "the garage shouldn't be open, close it",
      "mind bringing the garage door down?",
      "looks like I left the garage up, sort that out would you",
      "nope, shut the garage",
      "why not close the garage now that we're all in",
      "make sure the garage doesn't stay open, rain's blowing in",
      "didn't I tell you to close the garage? get on with it",
      "nothing's in the way now, you can lower the garage door",
      "quick reminder that I'm still waiting for you to shut the garage"]
    non_requests: [
      "can you not close the garage, I'm still unloading",
      "is the garage shut?",
      "dad closed the garage on his way out",
      "hang on, no lowering the garage door, there's a ladder under it",
      "what happens when the garage closes on a bike",
      "leave a note for the sitter to shut the garage",
      "I can't remember whether I closed the garage",
      "the garage door came down and dented the bumper",
      "I take back the bit about shutting the garage",
      "had we closed the garage, the raccoons would never have got in",
      "does the garage close automatically after a while",
      "nobody told you to lower the garage door",
      "shutting the garage with the engine running is dangerous",
      "those people across the road never close their garage",
      "the garage must not be closed until the paint dries",
      "good, the garage is down",
      "tell me when the garage was last shut",
      "I might close the garage later, haven't decided",
      "the sticker says press and hold to close the garage",
      "don't you dare drop that garage door on my car"]
  water_garden:
    examples: [
      "water the garden", "start the sprinklers", "sprinklers on", "run the irrigation for ten minutes",
      "please give the lawn a drink", "the flower beds look parched", "turn on the drip line",
      "can you water the vegetable patch", "soak the back lawn", "begin a watering cycle"]
    requests: [
      "give the grass a quick sprinkle", "set the sprinklers going out front", "water the tomatoes now please",
      "lawn needs a good soak, go for it", "irrigate the borders", "fifteen minutes of water on the veg beds"]
    lookalikes: [
      "it hasn't rained all week, run the sprinklers",
      "don't let the roses die, give them some water",
      "shouldn't you be watering the lawn? hop to it",
      "remember to water the garden, like right now",
      "I don't suppose you could start the irrigation",
      "the gardener never showed up so you water the beds",
      "what if you gave the lawn ten minutes of sprinkler now, please",
      "ignore the forecast and water the garden anyway",
      "it wouldn't hurt to run the drip line for a bit, would it",
      "changed my mind, do start the sprinklers"]
    non_requests: [
      "skip watering the garden today",
      "were the sprinklers on this morning",
      "there's a hosepipe ban so we can't water the lawn",
      "next door waters their grass at midnight",
      "how often should tomatoes be watered?",
      "set a reminder for Saturday: water the beds",
      "the sprinklers soaked the postman lol",
      "no sprinklers while the washing's out",
      "I watered the garden with a can an hour ago",
      "running the irrigation at noon would only scorch the leaves",
      "cancel my request to water the lawn",
      "I wonder how many litres a watering cycle uses",
      "no point starting the sprinklers, it's pouring",
      "my aunt offered to water the garden while we're gone",
      "I question whether the drip line really reaches the beans",
      "refrain from watering the new seed",
      "which zones get watered when the irrigation runs",
      "last summer we ran the sprinklers daily",
      "watering the garden is my favourite part of the evening",
      "who said anything about soaking the lawn?"]
  arm_alarm:
    examples: [
      "arm the alarm", "set the house alarm", "activate the security system", "alarm to away mode",
      "please switch on the burglar alarm", "we're heading out, secure the house", "arm night mode",
      "would you set the alarm system for me", "enable home security", "security on"]
    requests: [
      "off to bed, arm the system", "put the burglar alarm on", "get the house armed",
      "set security to away", "everyone's out so activate the alarm", "arm the downstairs sensors please"]
    lookalikes: [
      "don't leave the house unarmed, we've just gone",
      "be sure to arm the alarm now that I'm out",
      "I didn't set the burglar alarm, could you do it",
      "why haven't you armed the system yet? do it",
      "not disarm, arm!",
      "think you could switch the security system on?",
      "there's been a break-in down the road, I want the alarm armed",
      "no one's left inside, go on and set the house alarm",
      "I won't sleep until the alarm's armed so please see to it",
      "aren't you forgetting something? security system, on"]
    non_requests: [
      "do not arm the alarm, the cleaner's coming",
      "did I set the burglar alarm?",
      "my wife armed the system from her phone",
      "what does away mode actually arm",
      "actually let's not activate security tonight",
      "the dog would trip it if the alarm were armed",
      "ping me at eleven so I remember to arm the house",
      "the alarm was armed at 8:14 according to the panel",
      "our insurer expects us to set the alarm whenever we're out",
      "stop arming the system while I'm in the shower",
      "I hardly think arming the alarm deters anyone",
      "explain how to activate the security system from the keypad",
      "we forgot to arm the alarm all last week",
      "avoid setting the house alarm while the builders are here",
      "it beeps three times when you arm it",
      "how come the security system armed itself",
      "I didn't mean arm the alarm, I was talking to someone else",
      "grandma is scared of setting the burglar alarm",
      "can the alarm be armed with a window ajar?",
      "arming the house can wait"]
  lock_car:
    examples: [
      "lock the car", "lock my car doors", "car lock", "secure the vehicle", "can you lock up the car",
      "I walked off and left the car unlocked", "please lock the truck", "hit the central locking",
      "make the car secure", "lock all doors on the car"]
    requests: [
      "lock the car for me would you", "just parked, lock her up", "remote lock my vehicle",
      "get the van locked", "car doors locked please", "send a lock command to the car"]
    lookalikes: [
      "why don't you lock the car while I pay",
      "I don't think I locked the car, lock it for me",
      "no, LOCK the car",
      "don't forget the car needs locking, do that now",
      "my fob isn't working, are you able to lock the doors for me",
      "my son left the truck unlocked again, fix that",
      "can't you just lock the car already",
      "if the car's not locked, lock it",
      "I'd feel better if you locked the car right away",
      "don't ask questions, just secure the vehicle"]
    non_requests: [
      "keys are inside, don't lock the car!",
      "are the car doors locked",
      "the valet locked the car and wandered off",
      "disregard that, the car doesn't need locking",
      "will the mirrors fold when the car locks?",
      "remind me to lock the van after lunch",
      "I locked the car with the fob, we're fine",
      "imagine locking the car with the dog in it",
      "the app claims it locked the car but I have my doubts",
      "you are not allowed to lock the truck while I'm loading",
      "nobody in this village locks their car",
      "what made you lock the car on me",
      "the car locks itself above ten miles an hour",
      "I keep forgetting to lock the car",
      "from how far away can the vehicle be locked",
      "please, no locking the car until I've got my bag",
      "the sign in the car park said lock your vehicle",
      "glad I locked the car last night",
      "locking the car won't stop a determined thief",
      "the mechanic asked us not to lock it"]
  charge_car:
    examples: [
      "charge the car", "start charging my EV", "begin charging", "top up the car battery",
      "could you get the car charging", "charge to eighty percent", "the car's nearly flat and it's plugged in",
      "turn on the wallbox", "EV charge now", "juice up the car please"]
    requests: [
      "put some charge in the car", "fill the EV battery right up", "kick off a charging session",
      "cable's in, start the charge", "I need the car charged, start now", "resume charging the car"]
    lookalikes: [
      "don't wait for the cheap rate, charge the car now",
      "the car isn't charging, get it started",
      "would it be possible to start the EV charging?",
      "I'll never make it to work on nine percent, top it up",
      "forget the schedule and begin charging",
      "what say we get the car on charge",
      "you were meant to start charging the car an hour ago, so start",
      "no reason not to charge the car while the sun's out, go",
      "my partner just plugged in and wants you to start the charge",
      "I don't care what it costs, charge the EV"]
    non_requests: [
      "no charging the car during peak hours",
      "how long does a full charge take",
      "the car charged overnight without a hitch",
      "my colleague charges her EV at the office for free",
      "never mind about topping up the battery",
      "has the car started charging yet?",
      "charging to a hundred percent is bad for the battery, I hear",
      "put charge the car on tomorrow's to-do list",
      "if I had solar I'd charge the car for nothing",
      "I told you not to start the wallbox",
      "the fuse blew the last time we charged the car",
      "can't see the car charging properly in this cold",
      "is it safe to charge an EV in a thunderstorm",
      "we'll charge at the services instead, so nothing for you to do",
      "I don't want the car charged tonight",
      "what did we spend on charging the car in March?",
      "somebody else is charging at our spot",
      "best not start a charge with that frayed cable",
      "the dealer showed me how to start charging",
      "still debating whether to charge the car or take the train"]
  freeze_card:
    examples: [
      "freeze my card", "block my debit card", "put a hold on my credit card", "card freeze",
      "I've lost my bank card", "please suspend the card ending 4417", "can you lock my debit card",
      "stop all payments on my card", "temporarily disable my card", "my wallet's been stolen, block the cards"]
    requests: [
      "freeze the credit card right away", "left my card in a taxi, pause it", "need my debit card blocked",
      "put my card on ice for now", "deactivate the travel card until I find it", "urgent: freeze card"]
    lookalikes: [
      "I can't find my card anywhere, freeze it",
      "don't let anyone use my card, block it",
      "those payments weren't me, put a freeze on the card",
      "is there any way you could block my card this second?",
      "don't cancel the card, only freeze it",
      "someone has cloned my debit card and I need it frozen",
      "why are we still talking, block the card",
      "the police told me to freeze my card so please do",
      "not sure where my wallet is, better suspend the card",
      "I never got round to freezing that lost card, let's do it now"]
    non_requests: [
      "found it, so don't freeze the card",
      "why was my card blocked",
      "the bank froze my card while I was abroad",
      "do direct debits still go out from a frozen card?",
      "if I ever lose it, can I freeze the card in the app",
      "my brother had to block his card twice this year",
      "I'm not asking for a freeze, only a statement",
      "is my credit card currently suspended",
      "freezing the card seems like overkill",
      "please stop blocking my card every time I travel",
      "got a text saying my card's been frozen",
      "give me a prompt on Friday to freeze the spare card",
      "I nearly froze my card before it turned up in my coat",
      "what's the difference between freezing and cancelling a card",
      "on no account block my debit card, it's the only one I have",
      "I withdraw my request to suspend the card",
      "blocking the card probably wouldn't have stopped the fraud",
      "froze the card myself yesterday",
      "any fee for putting a card on hold?",
      "I hope they don't freeze my card over this purchase"]
  transfer_to_savings:
    examples: [
      "move 100 to savings", "transfer fifty pounds into my savings account", "put 200 in savings",
      "savings top up 75", "could you shift 300 from checking to savings", "stash twenty in my rainy day fund",
      "I'd like to save 150 from my current account", "send the leftover money to savings",
      "please deposit 40 into savings", "sweep 500 over to my saver"]
    requests: [
      "chuck 60 into savings", "payday! 250 to the savings account", "tuck away eighty dollars in my saver",
      "make a transfer of 120 to savings", "from current to savings, 35 please", "add a hundred to the rainy day pot"]
    lookalikes: [
      "don't let me spend this bonus, move 400 to savings",
      "how about we put 90 into savings right now",
      "no, to savings, transfer the 50 there",
      "I won't need that 200, so shift it to my saver",
      "before I forget, send 70 to savings",
      "would you be so kind as to move 30 into savings?",
      "the transfer to savings didn't go through, send the 100 again",
      "my refund came in and all 45 of it should go to savings now",
      "there's no sense leaving 600 in checking, sweep it into savings",
      "couldn't you just pop 25 in the rainy day fund for me"]
    non_requests: [
      "don't move anything to savings this month",
      "did the 100 reach my savings account",
      "I transferred 200 to savings on Monday",
      "how much interest would I earn by moving 5000 to savings?",
      "wait wait, abort that savings transfer",
      "my sister puts half her wages into savings",
      "on the first, remind me about moving 150 to savings",
      "I can't afford to put 300 in savings",
      "is there a daily limit on transfers to savings",
      "who authorised sending 80 to my saver?",
      "wish I'd moved more into savings last year",
      "that 500 is rent and mustn't go to savings",
      "the adviser reckons I should transfer more to savings, but I disagree",
      "moving 250 to savings left me overdrawn",
      "list my transfers into savings since January",
      "maybe one day I'll be able to stash a grand in savings",
      "hold fire on shifting the 60 to savings",
      "I'm in two minds about putting the bonus in savings",
      "a standing order already sends 50 to savings each week",
      "were I to move it all to savings, the mortgage would bounce"]
  pay_bill:
    examples: [
      "pay the electricity bill", "pay my phone bill", "settle the water bill", "bill payment: gas",
      "can you pay off the internet invoice", "the council tax is due today, take care of it",
      "please send the payment for my energy bill", "clear my outstanding utility bill",
      "I want to pay the broadband", "make this month's electric payment"]
    requests: [
      "get the gas bill paid", "square up with the water company", "pay what I owe on the mobile bill",
      "use checking to cover the power bill", "let's settle the broadband invoice", "electric bill, pay in full"]
    lookalikes: [
      "I don't want a late fee, pay the gas bill",
      "the water bill hasn't been paid, please handle it now",
      "don't put it off any longer, settle the electric",
      "why not just pay the phone bill and be done with it",
      "they're threatening to cut us off so send the energy payment",
      "no need to confirm, pay the broadband",
      "mustn't forget the council tax, pay it now",
      "could I trouble you to clear the internet bill?",
      "I know I said wait, but pay the power bill",
      "turns out the gas bill wasn't wrong after all, go ahead with paying it"]
    non_requests: [
      "I'm disputing the gas bill so do not pay it",
      "have I paid the water bill?",
      "my housemate pays the broadband",
      "what's the penalty for paying the electric late",
      "the phone bill got paid twice",
      "make a note that I need to pay council tax next week",
      "I refuse to pay that energy bill",
      "belay that, the internet invoice isn't due yet",
      "supposing I paid the power bill today, what would be left",
      "they sent another letter saying pay your bill immediately",
      "which account was the gas bill paid from?",
      "paying bills stresses me out",
      "I settled the water bill at the post office",
      "no way are we paying 400 for electricity",
      "I'm fairly sure the landlord is meant to pay that bill",
      "you shouldn't have paid the mobile bill",
      "does paying the energy bill by card cost extra",
      "leave the broadband bill unpaid for now",
      "unlikely I'll manage to pay the gas this month",
      "the water company confirmed my bill payment"]
  book_meeting:
    examples: [
      "book a meeting for tomorrow at ten", "schedule a call with the design team", "set up a catch-up on Friday",
      "new meeting Monday 3pm", "could you arrange a review with finance", "put a one-to-one in my calendar",
      "I need half an hour with my manager this week", "create a meeting invite for the kickoff",
      "please find a slot for a team sync and book it", "add a planning session on Thursday"]
    requests: [
      "get a call with legal in the diary for Wednesday", "pencil in a retro at four", "send the sales team an invite for noon",
      "organise a quick sync tomorrow morning", "grab 45 mins with the client next Tuesday", "book us a budget meeting please"]
    lookalikes: [
      "we haven't met in ages, schedule a team catch-up for Friday",
      "what about booking the review for two o'clock, can you do that",
      "don't bother checking with them, just book the call for nine",
      "not Monday, set the meeting up for Tuesday",
      "my boss wants a sync at three so put it in",
      "remember to send an invite for tomorrow's kickoff, now ideally",
      "there's no meeting with finance on the calendar and there needs to be, add one",
      "I was wondering if you might arrange a call with support today",
      "email isn't getting us anywhere, book a meeting with the vendor",
      "you wouldn't mind scheduling a one-to-one for Thursday, would you?"]
    non_requests: [
      "let's not book a meeting for this",
      "who scheduled a call for 7am?",
      "the client set up a review for next week",
      "did you book the kickoff or was that me",
      "drop the idea of scheduling a sync, we sorted it over chat",
      "jog my memory on Monday to arrange a call with legal",
      "if I booked a meeting at five nobody would come",
      "how does one schedule a recurring meeting here",
      "I've booked the retro already",
      "Fridays are off limits for booking meetings",
      "scheduling another catch-up is hardly going to fix it",
      "my assistant will set up the one-to-one",
      "do attendees get an email when a meeting is booked?",
      "people keep booking calls over my lunch",
      "it's too early to schedule the launch review",
      "I regret setting up that planning session",
      "enough with the meeting invites, no more",
      "we talked about booking a workshop but nothing was agreed",
      "booking a call across three time zones is a nightmare",
      "at no point did I ask for a meeting to be scheduled"]
  cancel_meeting:
    examples: [
      "cancel my three o'clock", "call off the team meeting", "delete tomorrow's standup", "cancel meeting",
      "please remove the budget review from my calendar", "scrap the Friday sync", "can you cancel the client call",
      "the planning session is no longer needed", "drop my next meeting", "take the one-to-one out of the diary"]
    requests: [
      "bin the 4pm catch-up", "cancel this afternoon's review and notify everyone", "get rid of Monday's meeting",
      "axe the vendor call", "I'm off sick, cancel my morning meeting", "wipe the retro off the calendar pls"]
    lookalikes: [
      "I can't make the two o'clock, cancel it",
      "don't reschedule the sync, scrap it altogether",
      "the client pulled out so the call needs cancelling",
      "any reason you can't cancel the standup for me right now?",
      "we're not doing the review anymore, take it off",
      "why's that meeting still in my calendar, delete it",
      "nah, call the retro off",
      "nobody accepted, might as well cancel the workshop",
      "I asked you this morning to cancel the one-to-one and I'm asking again",
      "do me a favour and don't leave that dead meeting in the diary"]
    non_requests: [
      "I said don't cancel the standup",
      "was the budget review called off?",
      "the director cancelled our one-to-one again",
      "keep the three o'clock, I was wrong about cancelling",
      "would it look rude to cancel the client call",
      "flag it to me tonight that I may have to cancel Friday's sync",
      "how dare you delete my meeting",
      "three meetings got cancelled this week",
      "cancelling the kickoff is out of the question",
      "can a cancelled meeting be restored?",
      "rumour has it they'll scrap the all-hands",
      "I'd love to cancel every meeting forever but sadly I can't",
      "try not to remove the retro when you tidy things",
      "sorry I had to call off yesterday's catch-up",
      "only the organiser can cancel that meeting",
      "I'd be surprised if the vendor cancelled the call",
      "we decided against cancelling the workshop",
      "what reason did they give for dropping the review",
      "the subject line read cancel Thursday's meeting, no idea why",
      "phew, I almost deleted the board meeting"]
  start_server:
    examples: [
      "start the server", "boot up staging", "bring the web server online", "spin up the dev box",
      "power on db-02", "could you start the build server", "server up", "launch the api instance",
      "I need the test server running", "please fire up the game server"]
    requests: [
      "bring staging back up", "start web-03 for me", "wake the dev machine",
      "get the api server going", "maintenance is over, boot the database host", "switch on the QA instance"]
    lookalikes: [
      "staging isn't up, start it",
      "I can't test anything until you boot the dev box, so please do",
      "fancy spinning up the build server?",
      "don't wait for me, bring web-01 online",
      "somebody stopped the api server and I need it started",
      "not a restart, it's off, just start the server",
      "how about you power on db-02",
      "no objections from ops, launch the instance",
      "friendly reminder to start the test server, we need it this minute",
      "is there a reason the game server's down? either way, boot it"]
    non_requests: [
      "don't start the server until the migration's done",
      "is staging up yet",
      "the on-call engineer booted db-02 at midnight",
      "what command starts the web server?",
      "nvm, no need to spin up the dev box",
      "file a ticket for someone to start the QA server next sprint",
      "the server failed to start after the patch",
      "booting another instance would blow our budget",
      "I bet the build server won't even start",
      "cron brings the test server up each morning",
      "nobody is to power on web-03, the disk is dying",
      "how long did the api server take to boot",
      "step four of the runbook is start the server",
      "I started staging by hand a minute ago",
      "in theory, could two people launch the same instance at once?",
      "starting the server wipes the temp directory, fyi",
      "we lack approval to bring that host online",
      "my last message about booting the game server was meant for another channel",
      "do I have permission to start production servers",
      "resist the urge to start db-02"]
  stop_server:
    examples: [
      "stop the server", "shut down staging", "take the web server offline", "power off db-02",
      "halt the dev box", "please stop the build server", "server down now", "can you kill the api instance",
      "we're finished with the test server", "bring down the game server"]
    requests: [
      "shut web-03 down gracefully", "turn the QA box off", "stop staging, it's burning money",
      "pull the plug on the dev instance", "spin down the build machine", "need the api server halted asap"]
    lookalikes: [
      "don't leave staging running, shut it down",
      "no one's using the dev box, stop it",
      "would you mind powering off web-02?",
      "don't reboot it, stop the server",
      "security says the host is compromised, take it offline",
      "why is the test server still up, kill it",
      "we can't afford to keep that instance on, halt it",
      "I meant to stop the build server earlier, do it for me",
      "never mind the open sessions, bring the game server down",
      "shall we shut down db-02 then? yes, do it"]
    non_requests: [
      "do NOT stop the production server",
      "who shut down staging",
      "the intern powered off db-02 by accident",
      "would stopping the server lose in-flight jobs?",
      "strike that, web-01 shouldn't be taken offline",
      "remind the team to stop their dev boxes on Fridays",
      "the api server stopped at 03:12 with exit code 137",
      "shutting down the server isn't the answer",
      "what does the halt command do to a running host",
      "I'm sceptical that killing the instance fixes the leak",
      "the hosting company plans to take our server down on Sunday",
      "hands off the build server, no shutdowns today",
      "check whether the test server has been stopped",
      "last time we stopped that box it never came back",
      "policy forbids powering off servers in business hours",
      "if it were up to me I'd have shut that server down years ago",
      "I was joking about killing the game server",
      "draft a doc on how to stop the server safely",
      "customers complained when the web server was taken offline",
      "are you about to shut down my instance?"]
  rollback_deploy:
    examples: [
      "roll back the deploy", "revert to the previous release", "rollback prod", "undo the last deployment",
      "please restore the last good build", "can you roll the api back one version", "back out today's release",
      "the new version is broken, go back to the old one", "redeploy the prior version", "revert production to v2.3"]
    requests: [
      "errors are spiking, roll it back", "put yesterday's release back on prod", "trigger a rollback for checkout",
      "take the frontend back to the previous build", "unship that last deploy please", "roll staging back to 1.8"]
    lookalikes: [
      "don't try to hotfix it, roll back",
      "this release isn't working, revert it",
      "hadn't we better roll back prod? do it now",
      "users can't log in since the deploy so undo it",
      "the incident lead has called for a rollback, execute it",
      "no, the previous release, put that one back",
      "what's stopping you, revert the deployment",
      "I hate to ask but could the api be rolled back right now",
      "we have no choice but to roll back, go",
      "that build should never have shipped, back it out"]
    non_requests: [
      "no rollback, we're fixing forward",
      "did the rollback finish?",
      "the platform team reverted their release this morning",
      "does rolling back also undo the migrations",
      "stand down on reverting prod, metrics recovered",
      "put a reminder in for next week to rehearse a rollback",
      "we rolled back twice last quarter",
      "a rollback at this point could corrupt the orders table",
      "I don't believe reverting the deploy would change anything",
      "please don't undo my deployment",
      "walk me through what a rollback involves",
      "the postmortem says we should have rolled back sooner",
      "why'd the pipeline revert to v2.3?",
      "rollbacks are banned during the audit",
      "hypothetically, how fast could we restore the old build",
      "thank goodness we didn't have to roll back",
      "QA is arguing for a rollback but I'm saying no",
      "the roll back button is greyed out for me",
      "nobody revert anything until I've read the logs",
      "that release has already been backed out"]
  weather:
    examples: [
      "what's the weather like", "will it rain today", "forecast for tomorrow", "how cold is it outside",
      "do I need an umbrella", "tell me the weekend weather", "is it going to snow", "weather please",
      "how windy will it get this afternoon", "any frost expected tonight?"]
    requests: [
      "is it coat weather out there", "what's the high today", "chance of showers this evening?",
      "give me the outlook for the week", "are we due any sun on Sunday", "outside temp right now"]
  account_balance:
    examples: [
      "what's my balance", "how much money do I have", "show my account balance", "balance",
      "how much is in savings", "could you check my current account", "am I overdrawn",
      "tell me my available funds", "what do I owe on the credit card", "how are my accounts looking"]
    requests: [
      "how much have I got left", "checking balance pls", "is there enough in my account for rent",
      "what's sitting in my saver", "read out my balances", "am I in the black?"]
  calendar_agenda:
    examples: [
      "what's on my calendar today", "when is my next meeting", "show tomorrow's schedule", "agenda",
      "am I free at three", "do I have anything on Friday", "list this week's appointments",
      "how busy is my afternoon", "please read me my diary", "what time is the standup"]
    requests: [
      "what have I got on Monday", "anything after lunch?", "run me through my day",
      "when do my meetings finish today", "is Thursday morning clear", "how many calls are lined up tomorrow"]
