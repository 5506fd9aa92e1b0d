"""The exports of LUIS, Snips, Dialogflow and Alexa, and what their readers share."""
